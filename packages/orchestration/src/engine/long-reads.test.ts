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

it.each([
  ["whole", {}],
  ["compacted", { context: { compactAtTokens: 1_500, summarize: "rules", keepRecent: 1 } }],
])("gives a history that is %s in pages of a bounded size, newest first", async (_, options) => {
  const { runtime, run } = await setUp(() => "Fine.", options);
  for (let turn = 1; turn <= 12; turn++) await run(`${turn} ${"word ".repeat(400)}`, { session: "s" });
  const pages = [];
  for (let before = Infinity; before > 0; ) {
    const { messages, first } = await runtime.historyPage("s", { before, longest: 5_000 });
    pages.unshift(messages);
    before = first;
  }
  expect(pages.map(({ length }) => length)).toEqual([3, 4, 4, 4, 4, 5]);
  expect(pages.flat()).toEqual(await runtime.history("s"));
  expect((await runtime.historyPage("s", { longest: 1 })).messages).toEqual(pages.flat().slice(-1));
});

it("reads a run's events in pages of a bounded size, however large the session's later events are", async () => {
  const { runtime, run, store } = await setUp(() => "Fine.");
  for (let turn = 1; turn <= 3; turn++) await run("Hello.", { session: "s", runId: `r${turn}` });
  const read = vi.spyOn(store, "read");
  const types = [];
  for await (const { type } of (await runtime.get("r1")).events()) types.push(type);
  expect(types.at(-1)).toBe("run.finished");
  expect(read.mock.calls.map(([, , , maxBytes]) => maxBytes)).toEqual([500_000]);
});
