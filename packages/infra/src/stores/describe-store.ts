import assert from "node:assert/strict";
import type { Batch, RunRow, Store } from "@agent/contracts";
import { describeChecks, type TestRunner, until } from "../conformance.ts";

const minute = 60_000;
const batch = (expectedSeq: number, events: string[], more: Partial<Batch> = {}): Batch => ({
  expectedSeq,
  events,
  dueAt: null,
  ...more,
});
const run = (id: string, session: string, more = {}) => ({ id, session, status: "done", json: "{}", ...more });
const interrupt = (id: string, session: string, more = {}) => ({ id, session, open: true, json: "{}", ...more });
const ids = (rows: { id: string }[]): string[] => rows.map((row) => row.id);

/** Creates the session "s" with one event, and leases it. */
async function leased(store: Store, ttlMs = minute): Promise<number> {
  await store.append("s", batch(0, ["1"]));
  const epoch = await store.acquire("s", ttlMs);
  assert.ok(epoch !== undefined);
  return epoch;
}

/** Waits for the lease on a session to run out. */
const expiry = (store: Store, session = "s"): Promise<void> => until(async () => !(await store.head(session))?.leased);

const checks: Record<string, (store: Store) => Promise<void>> = {
  async "reads events back in order, from any point"(store) {
    assert.deepEqual(await store.read("s", 0), []);
    assert.equal(await store.head("s"), undefined);
    assert.equal(await store.append("s", batch(0, ["1", "2"])), "stored");
    assert.equal(await store.append("s", batch(2, ["3"], { dueAt: 1_800_000_000_000, sync: true })), "stored");
    await store.append("other", batch(0, ["x"]));
    assert.deepEqual(await store.read("s", 0), ["1", "2", "3"]);
    assert.deepEqual(await store.read("s", 2), ["3"]);
    assert.deepEqual(await store.read("s", 1, 1), ["2"]);
    assert.deepEqual(await store.head("s"), { seq: 3, dueAt: 1_800_000_000_000, leased: false });
  },

  async "lists sessions newest first, by scope and by age"(store) {
    for (const name of ["a", "b", "c"]) {
      await store.append(name, batch(0, ["1"], { runs: [run(name, name, name === "b" ? {} : { scope: "u" })] }));
    }
    // The store's clock has to pass the time of "c" before "a" counts as newer.
    let seq = 1;
    await until(async () => {
      await store.append("a", batch(seq++, ["2"]));
      const [c, , a] = await store.sessions({ limit: 9 });
      return Number(a?.updatedAt) > Number(c?.updatedAt);
    });
    const names = async (query: object) => (await store.sessions({ limit: 9, ...query })).map((row) => row.session);
    const [a] = await store.sessions({ limit: 1, after: "b" });
    assert.deepEqual([a?.session, a?.scope, a?.seq], ["a", "u", seq]);
    assert.deepEqual(await names({}), ["c", "b", "a"]);
    assert.deepEqual(await names({ scope: "u" }), ["c", "a"]);
    assert.deepEqual(await names({ updatedBefore: a?.updatedAt }), ["c", "b"]);
    assert.deepEqual([await store.deleteSession("a", 1), await store.deleteSession("a", seq)], ["moved", "deleted"]);
    assert.deepEqual(await names({}), ["c", "b"]);
  },

  async "keeps text and names exactly"(store) {
    const texts = ['{"b":1, "a":2}', JSON.stringify("\0\ud83d 订单 🧗 '; --"), JSON.stringify("x".repeat(2e6)), "007"];
    const name = "订单 '%_\" 007";
    await store.append(name, batch(0, texts));
    assert.deepEqual(await store.read(name, 0), texts);
    assert.deepEqual(await store.read("订单 'ab\" 007", 0), []);
  },

  async "writes nothing of a batch when the journal has moved"(store) {
    await store.append("s", batch(0, ["1"]));
    const rest = { runs: [run("r", "s")], interrupts: [interrupt("i", "s")], blobs: [{ hash: "h", text: "t" }] };
    assert.equal(await store.append("s", batch(0, ["2"], rest)), "moved");
    assert.equal(await store.append("s", batch(2, ["2"], rest)), "moved");
    assert.equal(await store.append("absent", batch(1, ["2"])), "moved");
    assert.deepEqual(await store.read("s", 0), ["1"]);
    const absent = [store.run("r"), store.interrupt("i"), store.blob("h"), store.head("absent")];
    assert.deepEqual(await Promise.all(absent), [undefined, undefined, undefined, undefined]);
  },

  async "lets exactly one of several racing writers win each place"(store) {
    for (const seq of [0, 2, 4]) {
      const writers = Array.from({ length: 10 }, (_, n) => store.append("s", batch(seq, [`${n}a`, `${n}b`])));
      const results = await Promise.all(writers);
      assert.deepEqual(results.toSorted(), [...Array(9).fill("moved"), "stored"]);
      const winner = results.indexOf("stored");
      assert.deepEqual(await store.read("s", seq), [`${winner}a`, `${winner}b`]);
    }
  },

  async "gives a run id to one session only, even in a race"(store) {
    const claims = ["a", "b"].map((name) => store.append(name, batch(0, ["1"], { runs: [run("r", name)] })));
    const results = await Promise.all(claims);
    assert.deepEqual(results.toSorted(), ["stored", "taken"]);
    assert.equal(await store.head(results[0] === "taken" ? "a" : "b"), undefined);
  },

  async "leases a session to one of several racing drivers"(store) {
    assert.equal(await store.acquire("s", minute), undefined);
    await store.append("s", batch(0, ["1"]));
    const epochs = await Promise.all(Array.from({ length: 10 }, () => store.acquire("s", minute)));
    assert.equal(epochs.filter((epoch) => epoch !== undefined).length, 1);
    assert.equal((await store.head("s"))?.leased, true);
  },

  async "fences a driver whose lease was taken over"(store) {
    const old = await leased(store, 1);
    await expiry(store);
    const next = await store.acquire("s", minute);
    assert.ok(next !== undefined && next > old);
    assert.equal(await store.append("s", batch(1, ["stale"], { epoch: old })), "fenced");
    assert.equal(await store.append("s", batch(0, ["stale"], { epoch: old })), "fenced");
    assert.equal(await store.renew("s", old, minute), undefined);
    assert.equal(await store.release("s", old), "fenced");
    assert.equal(await store.append("s", batch(1, ["2"], { epoch: next })), "stored");
    assert.deepEqual(await store.read("s", 0), ["1", "2"]);
  },

  async "renews an expired lease that nobody took, and reports what others appended"(store) {
    const epoch = await leased(store, 1);
    await expiry(store);
    assert.equal(await store.append("s", batch(1, ["input"])), "stored");
    assert.equal(await store.renew("s", epoch, minute), 2);
    assert.equal(await store.acquire("s", minute), undefined);
  },

  async "releases a lease only at the expected seq, and for good"(store) {
    const epoch = await leased(store);
    await store.append("s", batch(1, ["input"]));
    assert.equal(await store.release("s", epoch, 1), "moved");
    assert.equal(await store.acquire("s", minute), undefined);
    assert.equal(await store.release("s", epoch, 2), "released");
    assert.equal(await store.renew("s", epoch, minute), undefined);
    assert.equal(await store.append("s", batch(2, ["stale"], { epoch })), "fenced");
    assert.ok(((await store.acquire("s", minute)) ?? 0) > epoch);
  },

  async "lists the sessions that are due and not leased, earliest first and in pages"(store) {
    const times = { c: 20, b: 20, z: 10, later: 31, idle: null, held: 5, finished: 5 };
    for (const [name, dueAt] of Object.entries(times)) await store.append(name, batch(0, ["1"], { dueAt }));
    await store.append("finished", batch(1, ["2"]));
    const epoch = (await store.acquire("held", minute)) ?? 0;
    const page = await store.due({ until: 30, limit: 2 });
    assert.deepEqual(page, [
      { session: "z", seq: 1, dueAt: 10 },
      { session: "b", seq: 1, dueAt: 20 },
    ]);
    assert.deepEqual(await store.due({ until: 30, limit: 9, after: page[1] }), [{ session: "c", seq: 1, dueAt: 20 }]);
    await store.renew("held", epoch, 1);
    await expiry(store, "held");
    assert.deepEqual(await store.due({ until: 5, limit: 9 }), [{ session: "held", seq: 1, dueAt: 5 }]);
  },

  async "lists due sessions by scope, if it has dueScopes"(store) {
    if (!store.dueScopes) return;
    const all = { a1: ["a", 3], a2: ["a", 1], a3: ["a", 2], b: ["b", 9], held: ["c", 1], later: ["d", 11] } as const;
    for (const [name, [scope, dueAt]] of Object.entries(all))
      await store.append(name, batch(0, ["1"], { dueAt, runs: [run(name, name, { scope })] }));
    await store.append("none", batch(0, ["1"], { dueAt: 5 }));
    await store.acquire("held", minute);
    assert.deepEqual((await store.dueScopes(10)).toSorted(), ["a", "b", null]);
    const due = (query: object) => store.due({ until: 10, limit: 2, ...query });
    const page = await due({ scope: "a" });
    assert.deepEqual(page[0], { session: "a2", scope: "a", seq: 1, dueAt: 1 });
    assert.deepEqual(await due({ scope: "a", after: page[1] }), [{ session: "a1", scope: "a", seq: 1, dueAt: 3 }]);
    assert.deepEqual(await due({ scope: null }), [{ session: "none", seq: 1, dueAt: 5 }]);
    assert.deepEqual(await due({}), page);
  },

  async "counts unfinished runs by scope, if it has countByScope"(store) {
    if (!store.countByScope) return;
    const all = [
      ["a", "queued"],
      ["a", "running"],
      ["a", "paused"],
      ["b", "done"],
      [undefined, "queued"],
    ];
    for (const [at, [scope, status]] of all.entries())
      await store.append(`s${at}`, batch(0, ["1"], { runs: [run(`r${at}`, `s${at}`, { scope, status })] }));
    const counts = (await store.countByScope()).toSorted((a, b) => a.count - b.count);
    assert.deepEqual(counts, [{ count: 1 }, { scope: "a", count: 2 }]);
  },

  async "lists closed interrupts, the latest to close first, if it has closedInterrupts"(store) {
    if (!store.closedInterrupts) return;
    const row = (id: string, open: boolean) => interrupt(id, "s", { scope: "a", open });
    await store.append("s", batch(0, ["1"], { interrupts: ["i1", "i2", "i3", "open"].map((id) => row(id, true)) }));
    await store.append("s", batch(1, ["2"], { interrupts: [row("i2", false)] }));
    await store.append("t", batch(0, ["1"], { interrupts: [interrupt("other", "t", { open: false })] }));
    await store.append("s", batch(2, ["3"], { interrupts: [row("i3", false), row("i1", false)] }));
    const closed = async (query: object) => ids((await store.closedInterrupts?.({ limit: 9, ...query })) ?? []);
    assert.deepEqual(await store.closedInterrupts({ limit: 1 }), [row("i1", false)]);
    assert.deepEqual(await closed({}), ["i1", "i3", "other", "i2"]);
    assert.deepEqual(await closed({ after: "i1", limit: 2 }), ["i3", "other"]);
    assert.deepEqual(await closed({ scope: "a", after: "i3" }), ["i2"]);
    assert.deepEqual(await closed({ session: "t" }), ["other"]);
    await store.deleteSession("s");
    assert.deepEqual(await closed({}), ["other"]);
  },

  async "counts the open interrupts of a scope, if it has countInterrupts"(store) {
    if (!store.countInterrupts) return;
    const interrupts = [interrupt("i1", "s", { scope: "a" }), interrupt("i2", "s", { scope: "a", open: false })];
    await store.append("s", batch(0, ["1"], { interrupts }));
    await store.append("t", batch(0, ["1"], { interrupts: [interrupt("i3", "t")] }));
    assert.equal(await store.countInterrupts({}), 2);
    assert.equal(await store.countInterrupts({ scope: "a" }), 1);
    assert.equal(await store.countInterrupts({ scope: "b" }), 0);
  },

  async "gives every row once, and no empty page before the end, when pages are bounded in bytes"(store) {
    const texts = ["a", "b", "c", "d"].map((letter) => JSON.stringify(letter.repeat(100)));
    const runs = texts.map((json, at) => run(`r${at}`, "s", { json }));
    await store.append("s", batch(0, texts, { runs }));
    for (const maxBytes of [1, 150]) {
      const [events, rows]: [string[], RunRow[]] = [[], []];
      for (const _ of texts) {
        events.push(...(await store.read("s", events.length, 9, maxBytes)));
        rows.push(...(await store.runs({ limit: 9, after: rows.at(-1)?.id, maxBytes })));
      }
      assert.deepEqual([events, rows], [texts, runs.toReversed()]);
    }
  },

  async "replaces and removes rows in their places, if it has repair"(store) {
    if (!store.repair) return;
    const rows = { runs: ["r1", "r2", "r3"].map((id) => run(id, "s")), interrupts: [interrupt("i", "s")] };
    await store.append("s", batch(0, ["1"], { ...rows, blobs: [{ hash: "h", text: "bad" }], dueAt: 5 }));
    await store.append("other", batch(0, ["1"], { runs: [run("theirs", "other")] }));
    const runs = [run("r1", "s", { scope: "x", status: "failed", json: "[]" })];
    const interrupts = [interrupt("new", "s"), interrupt("closed", "s", { open: false })];
    const remove = { runs: ["r2", "theirs"], interrupts: ["i"], blobs: ["h"] };
    assert.equal(await store.repair("s", { expectedSeq: 2, remove }), "moved");
    assert.equal(await store.repair("absent", { expectedSeq: 0, remove }), "moved");
    assert.equal(await store.repair("s", { expectedSeq: 1, remove, runs: [run("theirs", "s")] }), "taken");
    assert.deepEqual(ids(await store.runs({ limit: 9 })), ["theirs", "r3", "r2", "r1"]);
    assert.equal(await store.repair("s", { expectedSeq: 1, remove, runs, interrupts }), "stored");
    assert.deepEqual(await store.runs({ limit: 9 }), [run("theirs", "other"), run("r3", "s"), ...runs]);
    assert.deepEqual(ids(await store.interrupts({ limit: 9 })), ["new"]);
    assert.deepEqual(await store.head("s"), { seq: 1, dueAt: 5, leased: false });
    await store.append("s", batch(1, ["2"], { blobs: [{ hash: "h", text: "good" }] }));
    assert.equal(await store.blob("h"), "good");
  },

  async "keeps the latest snapshot"(store) {
    await store.append("s", batch(0, ["1", "2"]));
    assert.equal(await store.snapshot("s"), undefined);
    await store.saveSnapshot("s", { seq: 1, text: "one" });
    await store.saveSnapshot("s", { seq: 2, text: "two" });
    assert.deepEqual(await store.snapshot("s"), { seq: 2, text: "two" });
  },

  async "lists runs newest first, filtered and in pages"(store) {
    const scoped = [run("r3", "a", { scope: "x" }), run("r1", "a", { scope: "x" })];
    await store.append("a", batch(0, ["1"], { runs: scoped }));
    await store.append("b", batch(0, ["1"], { runs: [run("r2", "b")] }));
    const replaced = run("r3", "a", { scope: "x", status: "failed", json: "[]" });
    await store.append("a", batch(1, ["2"], { runs: [replaced] }));
    assert.deepEqual(await store.run("r3"), replaced);
    assert.deepEqual(await store.run("r2"), run("r2", "b"));
    assert.deepEqual(ids(await store.runs({ limit: 2 })), ["r2", "r1"]);
    assert.deepEqual(ids(await store.runs({ limit: 2, after: "r1" })), ["r3"]);
    assert.deepEqual(ids(await store.runs({ limit: 9, session: "b" })), ["r2"]);
    assert.deepEqual(ids(await store.runs({ limit: 9, scope: "x", status: "done" })), ["r1"]);
  },

  async "searches runs by their latest text and their time, if it searches"(store) {
    if (!store.searchRuns) return;
    const text = (id: string, words: string, createdAt: number) => ({ id, text: words, createdAt });
    const runs = [run("r1", "s", { scope: "x" }), run("r2", "s"), run("r3", "s")];
    await store.append("s", batch(0, ["1"], { runs, texts: [text("r1", "50% off", 10), text("r2", "500 off", 20)] }));
    const found = async (terms: string[], more = {}) =>
      ids((await store.searchRuns?.({ terms, limit: 9, ...more })) ?? []);
    assert.deepEqual(
      [await found(["of", "50"]), await found(["50%"]), await found(["5_"])],
      [["r2", "r1"], ["r1"], []],
    );
    assert.deepEqual([await found([], { since: 20 }), await found([], { until: 20 })], [["r2"], ["r1"]]);
    assert.deepEqual([await found(["off"], { scope: "x" }), await found(["off"], { after: "r2" })], [["r1"], ["r1"]]);

    await store.append("s", batch(1, ["2"], { runs: [run("r2", "s", { json: "[]" })] }));
    assert.deepEqual(ids((await store.runsWithoutText?.({ limit: 9 })) ?? []), ["r3", "r2"]);
    await store.saveTexts?.(["r2", "r3", "gone"].map((id) => ({ ...text(id, "later", 30), json: "{}" })));
    assert.deepEqual([await found(["later"]), await found(["off"])], [["r3"], ["r1"]]);
    await store.deleteSession("s");
    assert.deepEqual(await found(["off"]), []);
  },

  async "lists open interrupts oldest first, and still finds closed ones"(store) {
    const rows = [interrupt("i3", "a"), interrupt("i2", "a"), interrupt("i1", "a")];
    await store.append("a", batch(0, ["1"], { interrupts: rows }));
    await store.append("b", batch(0, ["1"], { interrupts: [interrupt("i0", "b", { scope: "x" })] }));
    await store.append("a", batch(1, ["2"], { interrupts: [interrupt("i2", "a", { open: false })] }));
    assert.deepEqual(ids(await store.interrupts({ limit: 9, session: "a" })), ["i3", "i1"]);
    assert.deepEqual(ids(await store.interrupts({ limit: 1, after: "i2" })), ["i1"]);
    assert.deepEqual(ids(await store.interrupts({ limit: 9, scope: "x" })), ["i0"]);
    assert.deepEqual(await store.interrupt("i2"), interrupt("i2", "a", { open: false }));
  },

  async "counts unfinished runs and open interrupts"(store) {
    const runs = ["queued", "running", "running", "done"].map((status, at) => run(`r${at}`, "a", { status }));
    const interrupts = [true, true, true, false].map((open, at) => interrupt(`i${at}`, "a", { open }));
    await store.append("a", batch(0, ["1"], { runs, interrupts }));
    const counts = [store.count("queued"), store.count("running"), store.count("interrupts")];
    assert.deepEqual(await Promise.all(counts), [1, 2, 3]);
  },

  async "deletes all of a session, but no blob that another still uses"(store) {
    const shared = { hash: "shared", text: "1" };
    const own = { hash: "own", text: "2" };
    const rows = { runs: [run("r", "a")], interrupts: [interrupt("i", "a")] };
    await store.append("a", batch(0, ["1"], { blobs: [shared, own, own], ...rows }));
    await store.append("b", batch(0, ["1"], { blobs: [shared] }));
    await store.saveSnapshot("a", { seq: 1, text: "one" });
    assert.equal(await store.blob("own"), "2");
    assert.equal(await store.deleteSession("a"), "deleted");
    assert.equal(await store.deleteSession("a"), "missing");
    const gone = [store.head("a"), store.snapshot("a"), store.run("r"), store.interrupt("i"), store.blob("own")];
    assert.deepEqual(await Promise.all(gone), Array(5).fill(undefined));
    assert.deepEqual(await store.read("a", 0), []);
    assert.equal(await store.blob("shared"), "1");
  },

  async "refuses to delete a leased session, and fences a deleted one's driver from its namesake"(store) {
    const old = await leased(store);
    assert.equal(await store.deleteSession("s"), "leased");
    await store.renew("s", old, 1);
    await expiry(store);
    assert.equal(await store.deleteSession("s"), "deleted");
    await leased(store);
    assert.equal(await store.append("s", batch(1, ["stale"], { epoch: old })), "fenced");
  },
};

/**
 * Declares the tests that every `Store` must pass. `create` gives an empty store for each test.
 * `runner` can be left out where `describe` and `it` are globals.
 *
 * @example
 * ```ts
 * import { describe, it } from "node:test";
 * import { openStore } from "belay-agent";
 * import { describeStore } from "belay-agent/testing";
 *
 * describeStore("in-memory", () => openStore("memory"), { describe, it });
 * ```
 */
export function describeStore(name: string, create: () => Store | Promise<Store>, runner?: TestRunner): void {
  describeChecks(`the ${name} store`, checks, runner, async (check) => {
    const store = await create();
    try {
      await check(store);
    } finally {
      await store.close();
    }
  });
}
