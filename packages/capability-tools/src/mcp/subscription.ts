import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@modelcontextprotocol/client";

const acknowledgeMs = 5000;
const shortestPauseMs = 250;
const longestPauseMs = 60_000;

type Subscriber = {
  isWanted(): boolean;
  /** Called each time that the subscription opens, since a change may have been missed before then. */
  onOpen(): void;
  onError(error: unknown): void;
};

/**
 * Keeps up a subscription to changes of the server's tools, without which a server of revision 2026-07-28 announces
 * none. Proxies and restarts cut it, so it is opened again for as long as it is wanted. Never rejects.
 */
export async function subscribeToTools(client: Client, { isWanted, onOpen, onError }: Subscriber): Promise<void> {
  for (let failures = 0; isWanted(); ) {
    try {
      const { honoredFilter, closed } = await client.listen({ toolsListChanged: true }, { timeout: acknowledgeMs });
      if (!honoredFilter.toolsListChanged) return;
      failures = 0;
      onOpen();
      await closed;
    } catch (error) {
      failures++;
      onError(error);
    }
    await sleep(Math.min(shortestPauseMs * 2 ** failures, longestPauseMs), undefined, { ref: false });
  }
}
