import type { Clock, RunEvent } from "@agent/contracts";
import { iso } from "../core/time.ts";
import type { LiveDelta } from "../driver/context.ts";

/**
 * What a reader has been given of a run's current attempt, whose first event has the id `since`. `mayHavePart` is set
 * if the attempt began before the reader rejoined, so that the reader may already hold some of its text.
 */
type Shown = { text: string; reasoning: string; mayHavePart: boolean; since: number };

/**
 * Makes sure that a reader who gets any delta of a reply gets all of its text, from the start. It fills in what the
 * reader missed by joining late, or because a relayed message was lost.
 */
export class ReaderText {
  readonly #shown = new Map<string, Shown>();
  readonly #clock: Clock;
  readonly #push: (event: RunEvent) => void;

  constructor(clock: Clock, push: (event: RunEvent) => void) {
    this.#clock = clock;
    this.#push = push;
  }

  /** Call with each stored event before the reader gets it. `isPast` means that the reader had it before rejoining. */
  onEvent({ type, id, runId, data }: RunEvent, isPast: boolean): void {
    if (type === "model.started")
      this.#shown.set(runId, { text: "", reasoning: "", mayHavePart: isPast, since: Number(id) });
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

  onDelta({ type, text, run, seq, before }: LiveDelta): void {
    const shown = this.#shown.get(run);
    // A delta from another process can arrive after the next attempt has begun.
    if (!shown || seq < shown.since) return;
    const had = shown[type].length;
    if (shown.mayHavePart && before !== "")
      this.#push({ type: "text.retracted", at: iso(this.#clock.now()), runId: run, data: {} });
    shown.mayHavePart = false;
    shown[type] = before + text;
    this.#give(run, type, had === before.length ? text : shown[type].slice(had));
  }

  #give(runId: string, kind: LiveDelta["type"], text: string): void {
    const type = kind === "text" ? "text.delta" : "reasoning.delta";
    this.#push({ type, at: iso(this.#clock.now()), runId, data: { text } });
  }
}
