import { BelayError } from "@agent/contracts";

const writeMethods = new Set(["append", "acquire", "renew", "release", "saveSnapshot", "deleteSession"]);
const injected = (code) => new BelayError(code, `An injected fault: ${code}.`);

/**
 * A view of `store` that fails on demand. `disk.outage` is "full" while writes fail, and "down" while every call does.
 * Several views can share one `disk`. `faultFor(batch)` can give one append a fault of its own:
 *
 * - "failed": it is not stored, and rejects with a plain error.
 * - "lost": it is stored, and rejects with a plain error.
 * - "lost, then down": it is stored, and the store goes down before it can answer.
 * - "delayed": the store goes down, and the batch is stored only after the first read once it is back.
 */
export function faulty(store, disk, faultFor = () => undefined) {
  const append = async (session, batch) => {
    const fault = faultFor(batch);
    if (!fault) return store.append(session, batch);
    if (fault.startsWith("lost")) await store.append(session, batch);
    if (fault === "failed" || fault === "lost") throw new Error(`An injected fault: ${fault}.`);
    // Whoever reads must not be given the error of a sender that has died since.
    if (fault === "delayed") disk.delayed = () => store.append(session, batch).catch(() => {});
    disk.outage = "down";
    throw injected("store_unreachable");
  };
  const methods = Object.entries({ ...store, append }).map(([name, method]) => [
    name,
    async (...args) => {
      if (disk.outage === "down") throw injected("store_unreachable");
      if (disk.outage === "full" && writeMethods.has(name)) throw injected("store_full");
      const delayed = name === "read" && disk.delayed;
      if (delayed) disk.delayed = undefined;
      const result = await method(...args);
      if (delayed) await delayed();
      return result;
    },
  ]);
  return Object.fromEntries(methods);
}

export const appendFaults = ["failed", "lost", "lost, then down", "delayed"];
