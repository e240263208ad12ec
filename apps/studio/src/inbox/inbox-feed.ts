import type { InboxState } from "@agent/contracts";
import { useEffect, useState } from "preact/hooks";
import { channel } from "../api/channel.ts";
import { address, asApiError, send } from "../api/client.ts";
import { eventsIn } from "../api/event-stream.ts";
import { waitForChange } from "../api/wait-for-change.ts";

// A browser allows only a few connections to a server, for all of its tabs together. So a tab has one stream for all
// that shows the inbox, and none while it is hidden.

/** Fires when an interrupt has opened or closed, or a followed one's result may have changed. */
export const inboxChanges = channel();

/** The most ids that the server follows for one stream. */
const mostFollowed = 50;
const followed = new Set<string>();
/** Fires when the stream must be opened anew. */
const restarts = channel();
let open: number | undefined;

/** Has `inboxChanges` fire for this interrupt's result too, until the function that it returns is called. */
export function follow(id: string): () => void {
  followed.add(id);
  restarts.emit();
  return () => void followed.delete(id);
}

/** How many interrupts are open, once that is known. */
export function useOpenCount(): number | undefined {
  const [count, setCount] = useState(open);
  useEffect(() => {
    setCount(open);
    return inboxChanges.listen(() => setCount(open));
  }, []);
  return count;
}

/** Keeps the stream open until the function that it returns is called. */
export function startFeed(): () => void {
  let connection = new AbortController();
  const restart = (): void => {
    connection.abort();
    connection = new AbortController();
    if (!document.hidden) void read(connection.signal);
  };
  const stopListening = restarts.listen(restart);
  document.addEventListener("visibilitychange", restart);
  restart();
  return () => {
    stopListening();
    document.removeEventListener("visibilitychange", restart);
    connection.abort();
    open = undefined;
  };
}

async function read(signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    let waitMs = 500;
    try {
      const follow = [...followed].slice(-mostFollowed).join(",");
      const { body } = await send(address(["interrupts", "events"], { follow }), { signal });
      for await (const state of body ? eventsIn<InboxState>(body) : []) {
        open = state.open;
        inboxChanges.emit();
      }
    } catch (thrown) {
      const error = asApiError(thrown);
      if (signal.aborted || !error.isTransient) return;
      // A server that has no room for a stream may still answer, so the page reads it at each attempt.
      if (error.status >= 400) inboxChanges.emit();
      waitMs = error.status >= 400 ? 5000 : 2000;
    }
    await waitForChange(waitMs, signal);
  }
}
