import { BelayError, type ModelRequest, type Recording } from "@agent/contracts";
import type { Prompt } from "../core/agent-plan.ts";
import { runOf } from "../core/state.ts";
import { seenBy } from "../features/children/child-conversation.ts";
import { withChange } from "../features/guards/guard-request.ts";
import type { Change } from "../journal/index-rows.ts";
import { promptOf } from "../journal/manifest.ts";
import { standardRequest } from "../kinds/agent/request.ts";
import { changesIn, manifestIn, noSuchStep, type StepAddress } from "./recording.ts";

/** Rebuilds what each run last sent to its model, from a recording's changes given in order. */
export class SentRequests {
  readonly #recording: Recording;
  readonly #prompts = new Map<string | undefined, Prompt>();
  readonly #latest = new Map<string, () => ModelRequest>();

  constructor(recording: Recording) {
    this.#recording = recording;
  }

  onEvent({ event, after }: Change): void {
    const earlier = this.#latest.get(event.run);
    if (event.type === "summary.started") this.#latest.delete(event.run);
    if (event.type === "request.changed" && earlier)
      this.#latest.set(event.run, () => withChange(earlier(), event.change));
    if (event.type !== "model.started") return;
    const run = runOf(after, event.run);
    const hash = run.config?.manifest;
    const prompt = this.#prompts.get(hash) ?? promptOf(manifestIn(this.#recording, hash));
    this.#prompts.set(hash, prompt);
    this.#latest.set(run.id, () => standardRequest(seenBy(after, run), run, prompt));
  }

  /** Nothing is built until it is asked for, since each request is as long as the history. */
  of(run: string): (() => ModelRequest) | undefined {
    return this.#latest.get(run);
  }
}

/** That of the step's last attempt. */
export function requestAt(recording: Recording, address: StepAddress): ModelRequest {
  const id = address.child ?? recording.runId;
  const sent = new SentRequests(recording);
  let found: (() => ModelRequest) | undefined;
  let last: number | undefined;
  for (const change of changesIn(recording)) {
    const { event, isOwn } = change;
    if (!isOwn || event.run !== id) continue;
    sent.onEvent(change);
    last = event.type === "model.started" ? event.step : (last ?? 0);
    if (last === address.step) found = sent.of(id) ?? found;
    if (event.type === "step.reached" && !found)
      throw new BelayError("unknown_step", `Run ${id} is a flow, which asks no model. Name one of its children.`);
  }
  if (!found) throw noSuchStep(recording, address, last);
  return found();
}
