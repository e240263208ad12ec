import type { RunEvent, RunInfo } from "@agent/contracts";
import { type ApiError, address, asApiError, changes, get, send } from "./client.ts";
import { eventsIn } from "./event-stream.ts";
import { rest } from "./rest.ts";

export type Follower = {
  onEvent(event: RunEvent): void;
  /** A stream begins, and will repeat the text of any reply that is under way. */
  onJoin(): void;
  /** Called with nothing once the trouble has passed. */
  onTrouble(error?: ApiError): void;
};

/** Gives each stored event once, across pauses and lost connections, until the run can change no more or `signal` aborts. */
export async function followRun(known: RunInfo, follower: Follower, signal: AbortSignal): Promise<void> {
  let info: RunInfo | undefined = known;
  let lastId: string | undefined;
  while (!signal.aborted) {
    const idBefore = lastId;
    let waitMs: number | undefined;
    try {
      // The status is read before the events, so that none can fall between the two.
      info ??= await get<RunInfo>(address(["runs", known.runId]), signal);
      const headers = lastId === undefined ? undefined : { "last-event-id": lastId };
      const { body } = await send(address(["runs", known.runId, "events"]), { headers, signal });
      follower.onTrouble();
      follower.onJoin();
      for await (const event of body ? eventsIn(body) : []) {
        lastId = event.id ?? lastId;
        follower.onEvent(event);
      }
      if (isSettled(info)) return;
      const hasMoved = lastId !== idBefore;
      if (hasMoved && !(info.status === "failed" && idBefore === undefined)) changes.tell();
      waitMs = hasMoved ? 0 : info.status === "failed" && info.interrupts.length === 0 ? undefined : 2000;
    } catch (thrown) {
      if (signal.aborted) return;
      const error = asApiError(thrown);
      follower.onTrouble(error);
      if (!error.isPassing) return;
      waitMs = 2000;
    }
    info = undefined;
    await rest(waitMs, signal);
  }
}

/** A failed run can be resumed, and an unknown outcome outlives its run. */
function isSettled({ status, interrupts, imported }: RunInfo): boolean {
  return imported === true || ((status === "done" || status === "cancelled") && interrupts.length === 0);
}
