import { setTimeout as sleep } from "node:timers/promises";

/**
 * Wraps a use of the store so that it gives undefined if it fails or takes over two seconds. A store keeps retrying an
 * unreachable database for much longer than a health check or a scrape of the metrics can wait. Callers share the use
 * that is under way, so that they do not pile up during an outage.
 */
export function storeProbe<Value>(use: () => Promise<Value>): () => Promise<Value | undefined> {
  let underWay: Promise<Value | undefined> | undefined;
  return () => {
    underWay ??= use()
      .catch(() => undefined)
      .finally(() => {
        underWay = undefined;
      });
    return Promise.race([underWay, sleep(2_000, undefined, { ref: false })]);
  };
}
