import type { RunEvent, RunInfo } from "@agent/contracts";
import { type ApiError, address, asApiError, changes, get, send } from "./client.ts";
import { eventsIn } from "./event-stream.ts";
import { waitForChange } from "./wait-for-change.ts";

export type Follower = {
  onEvent(event: RunEvent): void;
  /** Called when a new stream opens. It will repeat the text of any reply that is under way. */
  onConnect(): void;
  /** Called with the error when a request fails, and with nothing once one has succeeded. */
  onError(error?: ApiError): void;
  /** Called with the run each time that it has been loaded again. */
  onInfo(info: RunInfo): void;
  /** Whether a later run of the session has had its turn, after which a failed one cannot be resumed. */
  isSuperseded(): boolean;
  /** How long to wait before asking again about a run that is paused. */
  pollMs(): number;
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
      if (info !== known) follower.onInfo(info);
      const headers = lastId === undefined ? undefined : { "last-event-id": lastId };
      const { body } = await send(address(["runs", known.runId, "events"]), { headers, signal });
      follower.onError();
      follower.onConnect();
      for await (const event of body ? eventsIn(body) : []) {
        lastId = event.id ?? lastId;
        follower.onEvent(event);
      }
      if (isSettled(info, follower.isSuperseded())) return;
      const hasMoved = lastId !== idBefore;
      const wasHistory = idBefore === undefined && (info.status === "failed" || info.status === "paused");
      if (hasMoved && !wasHistory) changes.emit();
      if (hasMoved) waitMs = 0;
      else if (info.status !== "failed" || info.interrupts.length > 0) waitMs = follower.pollMs();
    } catch (thrown) {
      if (signal.aborted) return;
      const error = asApiError(thrown);
      follower.onError(error);
      if (!error.isTransient) return;
      waitMs = 2000;
    }
    info = undefined;
    await waitForChange(waitMs, signal);
  }
}

/**
 * Whether a run can have no more events. A failed run can still be resumed, and an unknown outcome can be answered
 * after its run has ended.
 */
function isSettled({ status, interrupts, imported }: RunInfo, isSuperseded: boolean): boolean {
  const isOver = status === "done" || status === "cancelled" || (status === "failed" && isSuperseded);
  return imported === true || (isOver && interrupts.length === 0);
}
