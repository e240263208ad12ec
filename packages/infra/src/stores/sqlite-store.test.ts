import { copyFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import Database from "libsql";
import { describe, expect, it } from "vitest";
import { scratch } from "../scratch.fixture.ts";
import { describeStore } from "./describe-store.ts";
import { batch, runRow } from "./sql-stores.fixture.ts";
import { connect } from "./sqlite-connection.ts";
import { sqliteStore } from "./sqlite-store.ts";

describeStore("sqlite", () => sqliteStore(scratch("new/belay.db")), { describe, it });

describeStore(
  "sqlite, through two connections in turn,",
  async () => {
    const file = scratch("belay.db");
    const pair = [await sqliteStore(file), await sqliteStore(file)];
    let turn = 0;
    const methods = Object.keys(pair[0]).map((name) => [name, (...args) => pair[turn++ % 2][name](...args)]);
    return { ...Object.fromEntries(methods), close: () => Promise.all(pair.map((store) => store.close())) };
  },
  { describe, it },
);

it("keeps its files from other users, and its content across a reopening", async () => {
  const file = scratch("belay.db");
  const store = await sqliteStore(file);
  await store.append("s", { expectedSeq: 0, events: ["1"], dueAt: null });
  expect([file, `${file}-wal`].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);
  await store.close();
  await expect(store.read("s", 0)).rejects.toMatchObject({ code: "closed" });
  expect(await (await sqliteStore(file)).read("s", 0)).toEqual(["1"]);
});

it.each([
  ["a text file", (file) => writeFileSync(file, "order,cents\n7,4900\n".repeat(20))],
  ["a one-byte file", (file) => writeFileSync(file, "x")],
  ["another program's database", (file) => new Database(file).exec("CREATE TABLE sessions (id)")],
])("refuses %s and leaves it as it is", async (_, write) => {
  const file = scratch("other.db");
  write(file);
  const before = readFileSync(file);
  await expect(sqliteStore(file)).rejects.toThrow(/is not a Belay database/);
  expect(readFileSync(file).equals(before)).toBe(true);
});

it("refuses a folder, and a database from a newer version", async () => {
  const folder = scratch("folder");
  mkdirSync(folder);
  await expect(sqliteStore(folder)).rejects.toMatchObject({ code: "invalid_store" });

  const file = scratch("belay.db");
  await (await sqliteStore(file)).close();
  new Database(file).exec("PRAGMA user_version = 99");
  await expect(sqliteStore(file)).rejects.toThrow(/newer Belay.*Upgrade/);
});

it("explains a full disk, stores none of the transaction, and works again once there is room", async () => {
  const db = await connect(scratch("full.db"));
  db.exec("CREATE TABLE t (body); PRAGMA max_page_count = 4");
  const insert = (...bodies) => db.transaction(() => bodies.map((body) => db.run("INSERT INTO t VALUES (?)", body)));
  insert("kept");
  expect(() => insert("lost", "x".repeat(100_000))).toThrow(/Free some space/);
  db.exec("PRAGMA max_page_count = 1000");
  insert("later");
  expect(db.all("SELECT body FROM t").map((row) => row.body)).toEqual(["kept", "later"]);
});

it("is whole in its one file once closed", async () => {
  const [file, copy] = [scratch("belay.db"), scratch("copy.db")];
  const store = await sqliteStore(file);
  await store.append("s", { expectedSeq: 0, events: ["1"], dueAt: null });
  await store.close();
  copyFileSync(file, copy);
  expect(await (await sqliteStore(copy)).read("s", 0)).toEqual(["1"]);
  expect(statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0).toBe(0);
});

it("closes, and loses nothing, while another connection is writing", async () => {
  const file = scratch("belay.db");
  const store = await sqliteStore(file);
  await store.append("s", { expectedSeq: 0, events: ["1"], dueAt: null });
  const other = await connect(file);
  other.exec("BEGIN IMMEDIATE");
  await store.close();
  other.exec("COMMIT");
  expect(await (await sqliteStore(file)).read("s", 0)).toEqual(["1"]);
});

it("gives each of the renewals that come together its own answer", async () => {
  const store = await sqliteStore(scratch("belay.db"));
  const epochs = {};
  for (const [name, events] of Object.entries({ a: ["1"], b: ["1", "2"], c: ["1"] })) {
    await store.append(name, { expectedSeq: 0, events, dueAt: null });
    epochs[name] = await store.acquire(name, 0);
  }
  const renewals = [
    store.renew("a", epochs.a, 60_000),
    store.renew("c", 1, 60_000),
    store.renew("b", epochs.b, 60_000),
  ];
  expect(await Promise.all(renewals)).toEqual([1, undefined, 2]);
  const heads = await Promise.all(["a", "b", "c"].map((name) => store.head(name)));
  expect(heads.map(({ leased }) => leased)).toEqual([true, true, false]);
});

it("reads text that was cut in the middle of a character", async () => {
  const file = scratch("belay.db");
  const store = await sqliteStore(file);
  const runs = [runRow("r", "s", { json: "a订" })];
  await store.append("s", batch(0, ["a订"], { runs, blobs: [{ hash: "h", text: "a订" }] }));
  await store.saveSnapshot("s", { seq: 1, text: "a订" });
  for (const [table, column] of Object.entries({ events: "body", blobs: "body", snapshots: "body", runs: "json" }))
    new Database(file).exec(`UPDATE ${table} SET ${column} = CAST(substr(CAST(${column} AS BLOB), 1, 3) AS TEXT)`);
  const [[event], [row], snapshot] = [
    await store.read("s", 0),
    await store.runs({ limit: 1 }),
    await store.snapshot("s"),
  ];
  expect([event, row.json, snapshot.text, await store.blob("h")]).toEqual(Array(4).fill("a\ufffd"));
});

it("reports a page of the file that has been overwritten", async () => {
  const [file, copy] = [scratch("belay.db"), scratch("copy.db")];
  const store = await sqliteStore(file);
  await store.append("s", batch(0, Array(200).fill("x".repeat(100))));
  await store.close();
  writeFileSync(copy, readFileSync(file).fill(7, statSync(file).size - 4096));
  expect(await (await sqliteStore(copy)).checkIntegrity()).not.toEqual([]);
});

it("waits for a busy database without holding the event loop, and then commits in order", async () => {
  const file = scratch("belay.db");
  const store = await sqliteStore(file);
  await store.append("s", batch(0, ["1"]));
  const epoch = await store.acquire("s", 60_000);
  const other = await connect(file);
  other.exec("BEGIN IMMEDIATE");
  const appends = [1, 2, 3].map((seq) => store.append("s", batch(seq, [`${seq + 1}`], { epoch, sync: seq === 2 })));
  await nextTurnOfLoop();
  expect(await store.read("s", 0)).toEqual(["1"]);
  other.exec("COMMIT");
  expect(await Promise.all(appends)).toEqual(["stored", "stored", "stored"]);
  expect(other.get("SELECT count(*) AS n FROM events").n).toBe(4);
});
