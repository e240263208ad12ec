import type { Clock, RunEvent } from "@agent/contracts";
import { iso } from "../core/time.ts";
import type { LiveDelta } from "../driver/context.ts";

/** What a reader has of a run's attempt. `isInDoubt`: it began before the reader rejoined, who may hold part of it. `since` is the id of its start. */
type Shown = { text: string; reasoning: string; isInDoubt: boolean; since: number };

/** Sees to it that the deltas which one reader gets of a reply, if any, are the whole of it from its start. */
export class ReaderText {
  readonly #shown = new Map<string, Shown>();
  readonly #clock: Clock;
  readonly #push: (event: RunEvent) => void;

  constructor(clock: Clock, push: (event: RunEvent) => void) {
    this.#clock = clock;
    this.#push = push;
  }

  /** Given each stored event before the reader is. `isPast` if the reader had it before rejoining. */
  hear({ type, id, runId, data }: RunEvent, isPast: boolean): void {
    if (type === "model.started")
      this.#shown.set(runId, { text: "", reasoning: "", isInDoubt: isPast, since: Number(id) });
    const shown = this.#shown.get(runId);
    if (!shown) return;
    if (type === "model.finished") {
      for (const kind of ["reasoning", "text"] as const) {
        const [had, whole] = [shown[kind], data[kind]];
        if (had !== "" && whole.length > had.length && whole.startsWith(had))
          this.#give(runId, kind, whole.slice(had.length));
      }
    }
    if (type === "model.finished" || type === "model.failed" || type === "text.retracted" || type === "run.finished")
      this.#shown.delete(runId);
  }

  hearDelta({ type, text, run, seq, before }: LiveDelta): void {
    const shown = this.#shown.get(run);
    // One from another process can arrive after the next attempt has begun.
    if (!shown || seq < shown.since) return;
    const had = shown[type].length;
    if (shown.isInDoubt && before !== "")
      this.#push({ type: "text.retracted", at: iso(this.#clock.now()), runId: run, data: {} });
    shown.isInDoubt = false;
    shown[type] = before + text;
    this.#give(run, type, had === before.length ? text : shown[type].slice(had));
  }

  #give(runId: string, kind: LiveDelta["type"], text: string): void {
    this.#push({
      type: kind === "text" ? "text.delta" : "reasoning.delta",
      at: iso(this.#clock.now()),
      runId,
      data: { text },
    });
  }
}
