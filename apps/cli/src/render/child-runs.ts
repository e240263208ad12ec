import type { RunEvent } from "@agent/contracts";
import { brief } from "./text.ts";

/**
 * Tracks a run's child runs from its events, given in order, so that a progress line can name the agent that it is
 * about.
 */
export class ChildRuns {
  readonly #children = new Map<string, { agent: string; depth: number }>();

  onEvent({ type, runId, parentRunId, data }: RunEvent): void {
    if (parentRunId === undefined || (type !== "run.queued" && type !== "run.handed")) return;
    this.#children.set(runId, { agent: data.agent, depth: (this.#children.get(parentRunId)?.depth ?? 0) + 1 });
  }

  /** A child's line is indented by its depth, after its agent's name. */
  line({ runId }: RunEvent, text: string): string {
    const child = this.#children.get(runId);
    return child ? `${"  ".repeat(child.depth)}[${brief(child.agent, 40)}] ${text}` : text;
  }
}
