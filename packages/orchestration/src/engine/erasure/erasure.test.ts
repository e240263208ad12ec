import { describe, expect, it, vi } from "vitest";
import {
  bossOf,
  calling,
  clock,
  collect,
  fakeStore,
  gate,
  launch,
  mortal,
  pass,
  saying,
  setUp,
  toolOf,
  untilAborted,
} from "../../harness.fixture.ts";

const [ann, bob] = [{ id: "ann" }, { id: "bob" }];
const annOfAcme = { scope: "acme", user: "ann" };
const asAnn = { scope: "acme", user: ann, session: "s", runId: "r" };
const namesIn = async (store) => (await store.sessions({ limit: 1_000 })).map(({ session }) => session).sort();

/** Sessions that are named after whose they are. Of the forks, only `kept` holds nothing of Ann's. */
async function populated(options) {
  const world = await setUp(() => "ok", {}, options);
  const add = (session, scope, user, runId) => world.run("go", { session, scope, user, runId });
  await add("ann", "acme", ann, "ann's");
  await add("bob", "acme", bob, "bob's");
  await add("shared", "acme", bob);
  await add("shared", "acme", ann);
  await add("shared", "acme", undefined, "nobody's");
  await add("ann of globex", "globex", ann);
  await add("ann of no scope", undefined, ann);
  await add("nobody", undefined, undefined);
  const fork = async (id) => (await world.runtime.fork(id, { at: 1 })).outcome();
  await fork("ann's");
  await fork((await fork("nobody's")).runId);
  return { ...world, kept: (await fork("bob's")).session };
}

const others = ["ann of globex", "ann of no scope", "nobody"];

describe("what is erased", () => {
  it("is the sessions that the user owns or has a run in, and every fork of them", async () => {
    const { runtime, store, kept } = await populated();
    expect(await runtime.erase(annOfAcme)).toEqual({ sessions: 5, runs: 7, artifacts: 0, attachments: 0, memories: 0 });
    expect(await namesIn(store)).toEqual([...others, "bob", kept].sort());
    expect(await runtime.erase(annOfAcme)).toMatchObject({ sessions: 0, runs: 0 });
  });

  it("includes a fork of another user's child run in the session", async () => {
    const { runtime, store, run } = await launch(bossOf([saying("clerk", "ok")]));
    await run("go", asAnn);
    await run("go", { ...asAnn, user: bob, runId: "bob's" });
    const events = await collect((await runtime.get("bob's")).events());
    const child = events.find(({ runId }) => runId !== "bob's").runId;
    await (await runtime.fork("bob's", { at: 1, child })).outcome();
    expect(await runtime.erase(annOfAcme)).toMatchObject({ sessions: 2 });
    expect(await namesIn(store)).toEqual([]);
  });

  it("is all of a scope, whose users are named for their memories' sake", async () => {
    const eraseMemories = vi.fn(async () => 0).mockResolvedValueOnce(3);
    const { runtime, store } = await populated({ eraseMemories });
    expect(await runtime.erase({ scope: "acme" })).toMatchObject({ sessions: 7, runs: 9, memories: 3 });
    expect([await namesIn(store), eraseMemories.mock.calls[0][1]]).toEqual([others, new Set(["ann", "bob"])]);
  });

  it("is no scope's session, for a user who has no scope", async () => {
    const { runtime, store } = await populated();
    const before = await namesIn(store);
    await runtime.erase({ user: "ann" });
    expect(await namesIn(store)).toEqual(before.filter((name) => name !== "ann of no scope"));
  });

  it("goes on past a page of sessions", async () => {
    const { runtime, store, run } = await setUp(() => "ok");
    for (let at = 0; at < 70; at++) await run("go", { session: `s${at}`, scope: "acme" });
    // Without the sessions' own rows, they are found only by the pages of their runs.
    vi.spyOn(store, "sessions").mockResolvedValue([]);
    expect(await runtime.erase({ scope: "acme" })).toMatchObject({ sessions: 70 });
  });

  it("includes a session whose journal and rows are damaged", async () => {
    const store = fakeStore();
    const runs = [{ id: "r", session: "s", scope: "acme", user: "ann", status: "running", json: "{" }];
    await store.append("s", { expectedSeq: 0, events: ['{"stored":', "[]"], dueAt: null, runs });
    const { runtime } = await setUp([], {}, { store });
    expect([await runtime.erase(annOfAcme), await namesIn(store)]).toMatchObject([{ sessions: 1, runs: 1 }, []]);
  });

  it("includes a session that was set aside, which is never read", async () => {
    const { runtime, store, run } = await setUp(["ok"]);
    await run("go", asAnn);
    const row = await store.run("r");
    const { info, ...record } = JSON.parse(row.json);
    const failed = { ...info, status: "failed", error: { code: "crash_loop" }, actions: undefined };
    const runs = [{ ...row, status: "failed", json: JSON.stringify({ ...record, info: failed }) }];
    await store.append("s", { expectedSeq: (await store.head("s")).seq, events: [], dueAt: null, runs });
    const read = vi.spyOn(store, "read");
    expect(await runtime.erase(annOfAcme)).toMatchObject({ sessions: 1 });
    expect(read.mock.calls.map(([session]) => session)).not.toContain("s");
  });
});

describe("a run in another process", () => {
  /** `holder` is inside a call of this effect, until `ending` is opened. */
  async function inCall(effect, more) {
    clock({ skipsWaits: false });
    const [store, ending] = [fakeStore(), gate()];
    const life = mortal(store);
    const execute = (_, { signal }) => (effect === "read" ? untilAborted(signal) : ending.opened);
    const tools = [toolOf("pay", effect, execute, more)];
    const holder = await setUp([calling("pay"), "ok"], { tools }, { store: life.store, sweepMs: false });
    await holder.start("go", asAnn);
    await pass(10_000);
    const { runtime } = await setUp([], { tools }, { store, sweepMs: false });
    const erase = async () => {
      const erasing = runtime.erase(annOfAcme).catch((error) => error);
      await pass(5_000);
      return erasing;
    };
    return { store, ending, life, erase };
  }

  it("is cancelled if it only reads, and stores nothing afterwards", async () => {
    const { store, erase } = await inCall("read");
    expect(await erase()).toMatchObject({ sessions: 1 });
    await pass(60_000);
    expect(await namesIn(store)).toEqual([]);
  });

  it.each([
    ["a write", "write", {}],
    ["an idempotent call", "idempotent", {}],
    ["a write that has outlived its timeout", "write", { timeoutMs: 500 }],
  ])("makes it refuse during %s, and is left to end", async (_, effect, more) => {
    const { store, ending, erase } = await inCall(effect, more);
    expect(await erase()).toMatchObject({ code: "session_busy", message: expect.stringContaining('"pay"') });
    expect([await namesIn(store), (await store.run("r")).status]).toEqual([
      ["s"],
      more.timeoutMs ? "paused" : "running",
    ]);
    ending.open("paid");
    await pass(1_000);
    expect(await erase()).toMatchObject({ sessions: 1 });
  });

  it.each([{}, { timeoutMs: 500 }])("is erased once its process has died in a write, with %o", async (more) => {
    const { ending, life, erase } = await inCall("write", more);
    await life.kill();
    expect(await erase()).toMatchObject({ sessions: 1 });
    ending.open("paid");
  });
});

it("waits for a write that starts after it has begun, and lets no other follow", async () => {
  clock({ skipsWaits: false });
  const [replying, ending] = [gate(), gate()];
  const pay = vi.fn(() => ending.opened);
  const eraseMemories = vi.fn(async () => 0);
  const { runtime, store, start } = await setUp(
    () => replying.opened.then(() => calling("pay")),
    { tools: [toolOf("pay", "write", pay)] },
    { eraseMemories },
  );
  await start("go", asAnn);
  eraseMemories.mockImplementationOnce(async () => {
    replying.open();
    await vi.waitUntil(() => pay.mock.calls.length > 0, { interval: 1 });
    return 0;
  });
  const erasing = runtime.erase(annOfAcme).catch((error) => error);
  await vi.waitUntil(() => eraseMemories.mock.settledResults[0]?.type === "fulfilled", { interval: 1 });
  await pass(15_000);
  expect([await erasing, await store.head("s")]).toMatchObject([{ code: "erasure_unfinished" }, { leased: true }]);
  ending.open("paid");
  await pass(20_000);
  expect([await namesIn(store), pay.mock.calls.length]).toEqual([[], 1]);
});

describe("after a crash", () => {
  it.each([1, 2, 3, 4, 5, 6, 7])("before deletion %i, the sweep finishes, and purges last", async (fatal) => {
    const shared = fakeStore();
    const { runtime, kept } = await populated({ store: shared });
    await runtime.close();
    let deletions = 0;
    const life = mortal({
      ...shared,
      async deleteSession(...given) {
        if (++deletions === fatal) await life.kill();
        return life.isDead ? Promise.reject(new Error("dead")) : shared.deleteSession(...given);
      },
    });
    const dying = await setUp([], {}, { store: life.store, sweepMs: false });
    await expect(dying.runtime.erase(annOfAcme)).rejects.toThrow("dead");

    const leftAtPurge = [];
    const purge = async () => void leftAtPurge.push((await namesIn(shared)).filter((name) => !/purge/.test(name)));
    await setUp([], {}, { store: { ...shared, purge } });
    await pass(20_000);
    const expected = [...others, "bob", kept].sort();
    expect([await namesIn(shared), leftAtPurge.at(-1)]).toEqual([expected, expected]);
  });

  /** A store in which an erasure of Ann was cut off before it had removed anything. */
  async function cutOff() {
    const eraseMemories = vi.fn(async () => 0).mockRejectedValueOnce(new Error("cut off"));
    const world = await populated({ eraseMemories, sweepMs: false });
    await expect(world.runtime.erase(annOfAcme)).rejects.toThrow("cut off");
    return world.store;
  }

  it("pruning leaves the note of what is to be done", async () => {
    const store = await cutOff();
    const { runtime } = await setUp([], {}, { store, sweepMs: false });
    clock().jump(2 * 86_400_000);
    await runtime.pruneSessions({ olderThanMs: 0 });
    expect(await namesIn(store)).toEqual([expect.stringContaining("erase"), expect.stringContaining("purge")]);
  });

  it("a note that has lost its user erases nothing", async () => {
    const store = await cutOff();
    const read = async (...given) => (await store.read(...given)).map((text) => text.replace('"user"', '"usfr"'));
    const { runtime } = await setUp([], {}, { store: { ...store, read } });
    await pass(20_000);
    expect([(await runtime.sessions()).length, (await namesIn(store)).length]).toEqual([10, 10]);
  });
});

it("is not undone by a fork that had already read its run", async () => {
  const { runtime, store, run } = await setUp(() => "ok");
  await run("go", asAnn);
  const { blob } = store;
  vi.spyOn(store, "blob").mockImplementationOnce(async (hash) => {
    const manifest = await blob(hash);
    await runtime.erase(annOfAcme);
    return manifest;
  });
  await expect(runtime.fork("r", { at: 1 })).rejects.toMatchObject({ code: "unknown_run" });
  expect(await namesIn(store)).toEqual([]);
});

it("counts each session once when two processes erase at once", async () => {
  const { runtime, store } = await populated();
  const other = await setUp([], {}, { store });
  const [first, second] = await Promise.all([runtime, other.runtime].map((one) => one.erase({ scope: "acme" })));
  expect([first.sessions + second.sessions, await namesIn(store)]).toEqual([7, others]);
});
