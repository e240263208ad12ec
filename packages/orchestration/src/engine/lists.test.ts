import { expect, it, vi } from "vitest";
import { fakeStore, setUp } from "../harness.fixture.ts";

/** A store that ignores `maxBytes`, as one written for the first release does, with this many runs of the agent "a". */
async function withRuns(count, session = (at) => `s${at}`) {
  const store = fakeStore();
  const runs = vi.fn(({ maxBytes: _, ...query }) => store.runs(query));
  const { runtime, run } = await setUp(() => "x".repeat(1_000), {}, { store: { ...store, runs } });
  for (let at = 0; at < count; at++) await run("go", { session: session(at), runId: `r${at}` });
  runs.mockClear();
  return { runtime, store, runs };
}

const unbounded = { longest: Infinity, mostSearched: Infinity };

it("holds few rows at a time, whatever a search or a total must look through", async () => {
  const { runtime, runs } = await withRuns(70);
  expect(await runtime.lists.runs({ agent: "other", limit: 1 })).toEqual({ items: [], nextCursor: null });
  expect([(await runtime.stats()).runs, (await runtime.runs()).length]).toEqual([70, 70]);
  expect(Math.max(...runs.mock.calls.map(([{ limit }]) => limit))).toBeLessThanOrEqual(32);
  expect(runs.mock.calls.every(([{ maxBytes }]) => maxBytes <= 2_000_000)).toBe(true);
});

it("ends a page that has grown long, or a search that has, and goes on from there", async () => {
  const { runtime } = await withRuns(7);
  const pages = async (query, bounds) => {
    const { items, nextCursor: after } = await runtime.lists.runs(query, { ...unbounded, ...bounds });
    return [items.length, ...(after ? await pages({ ...query, after }, bounds) : [])];
  };
  expect(await pages({ limit: 100 }, { longest: 4_000 })).toEqual([3, 3, 1]);
  expect(await pages({ limit: 1, agent: "other" }, { mostSearched: 3 })).toEqual([0, 0, 0]);
});

it("goes on with a list whose last rows are deleted between its pages", async () => {
  const { runtime, store } = await withRuns(40);
  const listed = [];
  for await (const { runId, session } of runtime.lists.eachRun({})) {
    listed.push(runId);
    if (listed.length === 31 || listed.length === 32) await store.deleteSession(session);
  }
  expect(listed).toEqual(Array.from({ length: 40 }, (_, at) => `r${39 - at}`));
});

it("leaves a damaged run out of a list, but not out of one that must be whole", async () => {
  const { runtime, store } = await withRuns(2, () => "s");
  const { seq } = await store.head("s");
  await store.append("s", {
    expectedSeq: seq,
    events: [],
    dueAt: null,
    runs: [{ ...(await store.run("r1")), json: "{" }],
  });
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  expect((await runtime.runs({ limit: 1 })).map(({ runId }) => runId)).toEqual(["r0"]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('Session "s" is damaged')]]);
  warn.mockRestore();
  await expect(runtime.lists.eachRun({}, { isStrict: true }).next()).rejects.toMatchObject({ code: "row_damaged" });
});
