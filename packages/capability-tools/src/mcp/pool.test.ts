import { expect, it, onTestFinished, vi } from "vitest";
import { Pool } from "./pool.ts";

function poolOf(max) {
  const log = [];
  const pool = new Pool({ max, idleMs: 1_000 });
  onTestFinished(() => pool.close());
  const open = (key) => async () => {
    log.push(`+${key}`);
    return { close: async () => void log.push(`-${key}`) };
  };
  const lease = (key, { scope, signal = new AbortController().signal, opening = open(key) } = {}) =>
    pool.lease(key, opening, { scope, signal });
  return { pool, log, lease };
}

const turn = () => new Promise(setImmediate);

it("opens each key once, and makes room by closing the one that has been unused for longest", async () => {
  const { log, lease } = poolOf(2);
  for (const key of "abac") for (const { release } of await Promise.all([lease(key), lease(key)])) release();
  expect(log).toEqual(["+a", "+b", "-b", "+c"]);
});

it("closes none that is in use, and then serves the scope that has the fewest", async () => {
  const { log, lease } = poolOf(2);
  const held = await Promise.all(["a", "b"].map((key) => lease(key, { scope: "busy" })));
  const waiting = [lease("c", { scope: "busy" }), lease("d", { scope: "quiet" })];
  await turn();
  expect(log).toEqual(["+a", "+b"]);
  held[0].release();
  (await waiting[1]).release();
  await waiting[0];
  expect(log).toEqual(["+a", "+b", "-a", "+d", "-d", "+c"]);
});

it("keeps no place for what failed to open, or for a caller who has given up", async () => {
  const { log, lease } = poolOf(1);
  await expect(lease("a", { opening: () => Promise.reject(new Error("refused")) })).rejects.toThrow("refused");
  const aborter = new AbortController();
  const hangs = (signal) => new Promise((_, reject) => signal.addEventListener("abort", reject));
  const given = ["a", "b"].map((key) => lease(key, { signal: aborter.signal, opening: hangs }));
  await turn();
  aborter.abort(new Error("stop"));
  for (const { reason } of await Promise.allSettled(given)) expect(reason.message).toBe("stop");
  await lease("a");
  expect(log).toEqual(["+a"]);
});

it("closes what has been unused for a while, and at its end refuses those who wait", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const { pool, log, lease } = poolOf(2);
  for (const key of "ab") (await lease(key)).release();
  await lease("b");
  await vi.advanceTimersByTimeAsync(1_000);
  expect(log).toEqual(["+a", "+b", "-a"]);
  await lease("c");
  await Promise.all([expect(lease("d")).rejects.toThrow("closed"), pool.close()]);
  expect(log.slice(3)).toEqual(["+c", "-b", "-c"]);
});
