import { setTimeout as sleep } from "node:timers/promises";

/**
 * Wraps a read of the store so that it gives undefined if it fails or takes over two seconds. A store keeps retrying an
 * unreachable database for much longer than a health check or a scrape of the metrics can wait. Callers share the read
 * that is under way, so that reads do not pile up during an outage.
 */
export function storeProbe<Value>(read: () => Promise<Value>): () => Promise<Value | undefined> {
  let reading: Promise<Value | undefined> | undefined;
  return () => {
    reading ??= read()
      .catch(() => undefined)
      .finally(() => {
        reading = undefined;
      });
    return Promise.race([reading, sleep(2_000, undefined, { ref: false })]);
  };
}
