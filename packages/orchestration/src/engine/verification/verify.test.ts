import { expect, it, vi } from "vitest";
import { fakeStore, setUp } from "../../harness.fixture.ts";

const clean = { ok: true, database: [], damaged: [], repaired: [] };

/** Two runs in the session "s", in a store that has only the methods of the first release. */
async function twoRuns(wrap = () => ({})) {
  const { repair: _, checkIntegrity: __, ...store } = fakeStore();
  const { runtime, run } = await setUp(() => "ok", {}, { store: { ...store, ...wrap(store) } });
  for (const runId of ["one", "two"]) await run("go", { session: "s", runId });
  const putRow = async (row) =>
    store.append("s", { expectedSeq: (await store.head("s")).seq, events: [], dueAt: null, runs: [row] });
  return { runtime, run, store, putRow };
}

it("writes nothing unless it is asked to, and says what a store cannot check", async () => {
  const append = vi.fn();
  const { runtime, store, putRow } = await twoRuns((inner) => ({ append: append.mockImplementation(inner.append) }));
  const row = await store.run("one");
  await putRow({ ...row, json: "[]" });
  append.mockClear();
  const onProgress = vi.fn();
  expect(await runtime.verify({ onProgress })).toMatchObject({
    ok: false,
    damaged: [{ session: "s", problems: [{ part: "index" }], nextStep: expect.stringContaining("--repair") }],
    unchecked: [expect.stringContaining("checkIntegrity")],
  });
  expect([append.mock.calls, onProgress.mock.calls]).toEqual([[], [[{ done: 1, total: 1, damaged: 1 }]]]);
  expect(await runtime.verify({ repair: true })).toMatchObject({ ok: true, repaired: [{ session: "s" }] });
  expect(await store.run("one")).toEqual(row);
});

it("says why a row that should not be there stays, in a store that cannot remove one", async () => {
  const { runtime, store, putRow } = await twoRuns();
  await putRow({ ...(await store.run("one")), id: "stray" });
  const { damaged, repaired } = await runtime.verify({ repair: true });
  expect([damaged, repaired]).toMatchObject([[{ nextStep: expect.stringContaining("no repair method") }], []]);
});

it.each([
  ["goes on", ({ run }) => run("go", { session: "s" })],
  ["is deleted", ({ runtime }) => runtime.deleteSession("s")],
])("finds no damage in a session that %s while it is checked", async (_, act) => {
  const meanwhile = [];
  const set = await twoRuns((inner) => ({
    async read(...args) {
      await meanwhile.pop()?.();
      return inner.read(...args);
    },
  }));
  meanwhile.push(() => act(set));
  expect(await set.runtime.verify()).toMatchObject(clean);
  expect(meanwhile).toEqual([]);
});

it("does not take a run back in time when its journal has lost its end", async () => {
  let kept = Infinity;
  const { runtime, store } = await twoRuns((inner) => ({
    head: async (name) => inner.head(name).then((head) => head && { ...head, seq: Math.min(kept, head.seq) }),
  }));
  kept = (await store.head("s")).seq - 2;
  const { damaged } = await runtime.verify({ repair: true });
  expect([damaged[0].problems[0].part, (await store.run("two")).status]).toEqual(["journal", "done"]);
});

it("finds nothing wrong with an imported session or a fork", async () => {
  const { runtime } = await twoRuns();
  const other = await setUp(() => "ok");
  await other.runtime.import(await runtime.export("two"));
  await (await other.runtime.fork("two", { at: 1 })).outcome();
  expect(await other.runtime.verify()).toMatchObject({ ...clean, sessions: 2 });
});

it("removes a damaged note", async () => {
  const { runtime, store } = await twoRuns();
  await store.append("note\tkey", { expectedSeq: 0, events: ['{"no'], dueAt: null });
  await expect(runtime.updateNote("key", () => 1)).rejects.toMatchObject({ code: "row_damaged" });
  expect(await runtime.verify({ repair: true })).toMatchObject({ ok: true, sessions: 1, repaired: [{}] });
  await runtime.updateNote("key", () => 1);
});
