import { textOf } from "@agent/contracts";
import { describe, expect, it, vi } from "vitest";
import { calling, clock, fakeDispatcher, fakeStore, gate, pass, settle, setUp, toolOf } from "../harness.fixture.ts";

/** An engine whose runs of "model" and "tool" stay in that call until `end`. `entered` names each such call. */
async function busy(options) {
  clock({ skipsWaits: false });
  const [held, entered] = [gate(), []];
  const hold = (name) => entered.push(name) && held.opened.then(() => "ok");
  const tools = [toolOf("look", "read", ({ n }) => (n === 1 ? hold("tool") : "ok"))];
  const script = ({ messages }) => {
    const said = messages.at(-1).role === "user" && textOf(messages.at(-1).content);
    if (said === "model") return hold("model");
    return said ? calling(["look", said === "tool" ? 1 : 2]) : "ok";
  };
  const made = await setUp(script, { tools }, options);
  const flood = async (input, scope, start = made.start) => {
    for (let count = 0; count < 12; count++) await start(input, { scope });
    await settle();
  };
  const isServed = async (scope, start = made.start) => {
    const run = await start("quick", { scope });
    await settle();
    return (await run.info()).status === "done";
  };
  return { ...made, entered, flood, isServed, end: held.open };
}

describe.each([
  ["sessions", "model"],
  ["models", "model"],
  ["tools", "tool"],
])("the slots for %s", (kind, input) => {
  it.each([
    [2, 1],
    [4, 3],
    [10, 8],
  ])("when %i, go %i to a flood, and serve another scope at once", async (size, share) => {
    const { flood, entered, isServed, end, runtime } = await busy({ concurrency: { [kind]: size } });
    await flood(input, "flood");
    expect([entered.length, await isServed("quiet"), await isServed(undefined)]).toEqual([share, true, true]);
    end();
    await settle();
    expect(await runtime.runs({ status: "done" })).toHaveLength(14);
  });

  it("all go to work that has no scope, where none is in use", async () => {
    const { flood, entered } = await busy({ concurrency: { [kind]: 4 } });
    await flood(input, undefined);
    expect(entered).toHaveLength(4);
  });

  it("are limited for every scope, and by name", async () => {
    const { flood, entered } = await busy({ concurrency: { perScope: { [kind]: 2 }, scopes: { big: { [kind]: 5 } } } });
    await flood(input, "small");
    expect(entered).toHaveLength(2);
    await flood(input, "big");
    expect(entered).toHaveLength(7);
  });
});

it("serves a quiet scope although there is one driver's slot", async () => {
  const { flood, entered, isServed } = await busy({ concurrency: { sessions: 1 } });
  await flood("model", "flood");
  expect([entered.length, await isServed("quiet")]).toEqual([1, true]);
});

it("serves a quiet scope through a worker's queue", async () => {
  clock({ skipsWaits: false });
  const shared = { store: fakeStore(), dispatcher: fakeDispatcher() };
  const { flood, entered, isServed } = await busy({ ...shared, role: "worker", concurrency: { sessions: 4 } });
  const { start } = await setUp([], {}, { ...shared, role: "front" });
  await flood("model", "flood", start);
  expect([entered.length, await isServed("quiet", start)]).toEqual([3, true]);
});

it("sweeps up a quiet scope's run from behind another's backlog", async () => {
  clock({ skipsWaits: false });
  const store = fakeStore();
  const { start } = await setUp([], {}, { store, role: "front" });
  const { flood, entered } = await busy({ store, sweepMs: 100, concurrency: { sessions: 4 } });
  await flood("model", "flood", start);
  await pass(2_000);
  const quiet = await start("quick", { scope: "quiet" });
  await pass(2_000);
  expect([entered.length, (await quiet.info()).status]).toEqual([3, "done"]);
});

it("does not read all of a backlog in each sweep", async () => {
  clock({ skipsWaits: false });
  const store = fakeStore();
  const due = vi.fn(store.due);
  const { start } = await busy({ store: { ...store, due }, sweepMs: 50, concurrency: { sessions: 2 } });
  await Promise.all(Array.from({ length: 220 }, () => start("model", { scope: "flood" })));
  for (let sweeps = 0; sweeps < 6; sweeps++) await pass(50);
  expect(due).toHaveBeenCalledTimes(2);
});

it("lets a scope have only a few appends wait for the store at once", async () => {
  clock({ skipsWaits: false });
  const [store, slow] = [fakeStore(), gate()];
  let waiting = 0;
  const append = async (session, batch) => {
    if (session.startsWith("flood") && batch.epoch !== undefined && ++waiting) await slow.opened;
    return store.append(session, batch);
  };
  const { start, isServed, runtime } = await busy({ store: { ...store, append } });
  for (let at = 0; at < 12; at++) await start("quick", { scope: "flood", session: `flood${at}` });
  expect([await isServed("quiet"), waiting]).toEqual([true, 8]);
  slow.open();
  await settle();
  expect(await runtime.runs({ status: "done" })).toHaveLength(13);
});
