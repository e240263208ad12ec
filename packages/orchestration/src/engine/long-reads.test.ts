import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { setUp } from "../harness.fixture.ts";

/** The most events that `work` parses without a turn of the event loop, on a machine where each takes a millisecond. */
async function mostWithoutTurn(work) {
  const { parse } = JSON;
  let [count, most, now, isDone] = [0, 0, performance.now(), false];
  const stopwatch = vi.spyOn(performance, "now").mockImplementation(() => now);
  JSON.parse = (...args) => {
    [most, now] = [Math.max(most, ++count), now + 1];
    return parse(...args);
  };
  const turns = (async () => {
    for (; !isDone; count = 0) await nextTurn();
  })();
  try {
    await work();
  } finally {
    [isDone, JSON.parse] = [true, parse];
    stopwatch.mockRestore();
    await turns;
    // The last slice was timed by the false stopwatch, and ends with this turn.
    await nextTurn();
  }
  return most;
}

it("lets the event loop turn during each read of a long session", async () => {
  const text = "word ".repeat(200);
  const { runtime, run, store } = await setUp(() => text);
  for (let turn = 1; turn <= 70; turn++) await run(text, { session: "s", runId: `r${turn}` });
  store.snapshot = async () => undefined;
  const reads = {
    history: () => runtime.history("s"),
    stats: () => runtime.stats(),
    tree: async () => (await runtime.get("r1")).explain(),
    request: async () => (await runtime.get("r70")).request(1),
    export: () => runtime.export("r70"),
    verify: () => runtime.verify(),
    fork: () => runtime.fork("r70", { at: 1 }),
  };
  // The session has 350 events. The start of a read does not yield, so that a short one never does.
  for (const [name, read] of Object.entries(reads)) expect(await mostWithoutTurn(read), name).toBeLessThan(300);
});
