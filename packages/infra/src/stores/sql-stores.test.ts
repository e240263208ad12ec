import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import { expect, it, onTestFinished, vi } from "vitest";
import { batch, describeOnSqlStores, runRow } from "./sql-stores.fixture.ts";

describeOnSqlStores("a SQL store", (create) => {
  it("ends a page with the row that brings it to maxBytes", async () => {
    const { store } = await create();
    const texts = ["a", "b", "c"].map((letter) => letter.repeat(100));
    const runs = texts.map((json, at) => runRow(`r${at}`, "s", { json }));
    await store.append("s", batch(0, texts, { runs, interrupts: runs.map((row) => ({ ...row, open: true })) }));
    const query = { limit: 9, maxBytes: 150 };
    const pages = await Promise.all([store.read("s", 0, 9, 150), store.runs(query), store.interrupts(query)]);
    expect(pages.map(({ length }) => length)).toEqual([2, 2, 2]);
  });

  it("lists a user's runs, and the sessions whose first run is theirs", async () => {
    const { store } = await create();
    const add = (session, seq, id, more) =>
      store.append(session, batch(seq, ["1"], { runs: [runRow(id, session, { scope: "acme", ...more })] }));
    await add("ann's", 0, "r1", { user: "ann" });
    await add("ann's", 1, "r2", { user: "bob" });
    await add("nobody's", 0, "r3");
    await add("nobody's", 1, "r4", { user: "ann", status: "failed" });
    await add("elsewhere", 0, "r5", { user: "ann", scope: "other" });
    const ids = async (query) => (await store.runs({ user: "ann", limit: 9, ...query })).map(({ id }) => id);
    expect(await Promise.all([{}, { scope: "acme" }, { after: "r4" }, { status: "failed" }].map(ids))).toEqual([
      ["r5", "r4", "r1"],
      ["r4", "r1"],
      ["r1"],
      ["r4"],
    ]);
    expect(await store.sessions({ scope: "acme", user: "ann", limit: 9 })).toMatchObject([
      { session: "ann's", user: "ann" },
    ]);
    expect(await store.sessions({ user: "bob", limit: 9 })).toEqual([]);
    await store.repair("ann's", { expectedSeq: 2, runs: [runRow("r2", "ann's", { user: "cy" })] });
    expect(await store.runs({ user: "cy", limit: 9 })).toEqual([runRow("r2", "ann's", { user: "cy" })]);
  });

  it("lets no event take the place of a lost one", async () => {
    const { store, sql } = await create();
    await store.append("s", batch(0, ["1", "2", "3", "4"]));
    await sql("DELETE FROM events WHERE body IN ('2', '3')");
    const pages = [store.read("s", 0), store.read("s", 0, 2), store.read("s", 2), store.read("s", 1, 1, 99)];
    expect(await Promise.all(pages)).toEqual([["1", "", "", "4"], ["1", ""], ["", "4"], [""]]);
  });

  it("names the rows whose session has been lost", async () => {
    const { store, sql } = await create();
    for (const name of ["kept", "lost"]) await store.append(name, batch(0, [name], { runs: [runRow(name, name)] }));
    expect(await store.checkIntegrity()).toEqual([]);
    await sql("DELETE FROM sessions WHERE name = 'lost'");
    expect(await store.checkIntegrity()).toEqual([
      { session: "lost", message: "It has rows in runs, and none in sessions." },
      { message: "The events of session number 2 have no row in sessions." },
    ]);
  });

  it("deletes the rows of a session that has been lost, and gives its events to no new session", async () => {
    const { store, sql } = await create();
    await store.append("lost", batch(0, ["theirs"], { runs: [runRow("r", "lost")] }));
    await sql("DELETE FROM sessions");
    await store.append("new", batch(0, ["ours"]));
    expect([await store.deleteSession("lost"), await store.deleteSession("lost")]).toEqual(["deleted", "missing"]);
    expect([await store.run("r"), await store.read("new", 0)]).toEqual([undefined, ["ours"]]);
  });

  it("deletes a huge session while others are written, and keeps its namesake apart from it", async () => {
    const { store } = await create();
    const blobs = Array.from({ length: 10 }, (_, at) => ({ hash: `h${at}`, text: "x".repeat(200_000) }));
    const runs = Array.from({ length: 600 }, (_, at) => runRow(`r${at}`, "huge"));
    await store.append("huge", batch(0, Array(15_000).fill("old"), { blobs, runs }));
    let isDeleted = false;
    const deleting = store.deleteSession("huge").finally(() => {
      isDeleted = true;
    });
    while (await store.head("huge")) await nextTurnOfLoop();
    await store.append("other", batch(0, ["1"], { blobs: [blobs[9]] }));
    expect(isDeleted).toBe(false);
    expect(await store.append("huge", batch(0, ["new"], { runs: [runRow("r599", "huge")] }))).toBe("stored");
    expect(await deleting).toBe("deleted");
    expect([await store.read("huge", 0), await store.runs({ limit: 9 })]).toEqual([["new"], [runRow("r599", "huge")]]);
    expect([await store.blob("h8"), await store.blob("h9")]).toEqual([undefined, blobs[9].text]);
    expect(await store.checkIntegrity()).toEqual([]);
  });
});

// Moving the end of a lease by some time is the same as moving the database's clock the other way.
describeOnSqlStores("a SQL store whose clock jumps", (create) => {
  async function leased(ttlMs, jumpMs) {
    const { store, open, sql } = await create();
    await store.append("s", batch(0, ["1"], { dueAt: 5 }));
    const [other, epoch] = [await open(), await store.acquire("s", ttlMs)];
    // This opens the connection that renewals use, so that a later one is quick.
    await store.renew("s", epoch, ttlMs);
    await sql(`UPDATE sessions SET lease_until = lease_until - (${jumpMs})`);
    return { store, other, epoch };
  }

  it.each([
    ["a sweep", async (store) => (await store.due({ until: 5, limit: 1 })).length === 1],
    ["a follower", async (store) => !(await store.head("s")).leased],
    ["a deletion", async (store) => (await store.deleteSession("s")) === "deleted"],
  ])("lets a dead holder's lease run out for %s after the clock went back an hour", async (_, isFree) => {
    const { other } = await leased(20, -3_600_000);
    await expect.poll(() => isFree(other), { timeout: 20_000 }).toBe(true);
  });

  it("leaves a live holder its lease after the clock went back", async () => {
    const { other } = await leased(60_000, -3_600_000);
    expect([await other.acquire("s", 60_000), await other.acquire("s", 60_000)]).toEqual([undefined, undefined]);
  });

  it("leaves a live holder its lease after the clock went forward", async () => {
    const { store, other, epoch } = await leased(60_000, 3_600_000);
    const attempts = Promise.all([other.acquire("s", 60_000), other.deleteSession("s")]);
    expect((await other.head("s")).leased).toBe(false);
    expect(await store.renew("s", epoch, 60_000)).toBe(1);
    expect(await attempts).toEqual([undefined, "leased"]);
  });

  it("takes no notice of the process's own clock", async () => {
    const { other } = await leased(60_000, 0);
    const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 3_600_000);
    onTestFinished(() => now.mockRestore());
    expect([(await other.head("s")).leased, await other.acquire("s", 60_000)]).toEqual([true, undefined]);
  });

  it("lists a run that was queued by a clock that is ahead, but not a deadline", async () => {
    const { store } = await create();
    for (const status of ["queued", "running", "paused"])
      await store.append(
        status,
        batch(0, ["1"], { dueAt: 30_000, runs: [runRow(status, status, { status, scope: "u" })] }),
      );
    expect(await store.dueScopes(0)).toEqual(["u"]);
    const [first] = await store.due({ until: 0, scope: "u", limit: 1 });
    const rest = await store.due({ until: 0, after: first, limit: 9 });
    expect([first, ...rest].map(({ session }) => session)).toEqual(["queued", "running"]);
  });
});
