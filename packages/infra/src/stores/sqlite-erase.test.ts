import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Database from "libsql";
import { expect, it, onTestFinished } from "vitest";
import { scratch } from "../scratch.fixture.ts";
import { batch, runRow } from "./sql-stores.fixture.ts";
import { migrations } from "./sqlite-schema.ts";
import { sqliteStore } from "./sqlite-store.ts";

/** The numbers of the sessions whose text is in any file of the store's folder. */
function foundBeside(file) {
  const texts = readdirSync(dirname(file)).map((name) => readFileSync(join(dirname(file), name), "latin1"));
  return [...new Set(texts.join().match(/(?<=<)\d+(?=\.secret>)/g))].map(Number).sort((a, b) => a - b);
}

const sessions = Array.from({ length: 80 }, (_, at) => at);
const [even, odd] = [0, 1].map((rest) => sessions.filter((one) => one % 2 === rest));

/** Writes to the sessions in a mixed order, so that SQLite moves their rows between pages. Gives their journals. */
async function fill(store, seed) {
  const below = (bound) => {
    seed = (seed * 48271) % 2147483647;
    return seed % bound;
  };
  const journals = sessions.map(() => []);
  for (let count = 0; count < 1_200; count++) {
    const at = (Math.floor(count / 15) + below(10)) % sessions.length;
    const text = () => `<${at}.secret>`.repeat(3 + below(below(10) === 0 ? 1_000 : 30));
    const [name, event] = [`s${at}`, text()];
    const blobs = below(10) === 0 ? [{ hash: `h${count}`, text: text() }] : [];
    const rows = [runRow(name, name, { json: text(), open: true })];
    await store.append(name, batch(journals[at].length, [event], { blobs, runs: rows, interrupts: rows }));
    if (below(10) === 0) await store.saveSnapshot(name, { seq: 1, text: text() });
    journals[at].push(event);
  }
  return journals;
}

it.each([
  "page_size = 4096",
  "page_size = 65536",
  "page_size = 512; PRAGMA auto_vacuum = FULL",
  "page_size = 1024; PRAGMA auto_vacuum = INCREMENTAL",
])("leaves no text of a deleted session in any file, and all of the others', with %s", async (layout) => {
  const file = scratch("belay.db");
  new Database(file).exec(`PRAGMA ${layout}; VACUUM`);
  const store = await sqliteStore(file);
  const journals = await fill(store, 1);
  for (const at of even) await store.deleteSession(`s${at}`);
  await store.close();
  expect(foundBeside(file)).toEqual(odd);

  const reopened = await sqliteStore(file);
  for (const at of odd) expect(await reopened.read(`s${at}`, 0)).toEqual(journals[at]);
  expect(await reopened.checkIntegrity()).toEqual([]);
});

it("erases on closing what a process that never closed has deleted, or has begun to delete", async () => {
  const file = scratch("belay.db");
  const killed = await sqliteStore(file);
  await fill(killed, 3);
  for (const at of even.slice(1)) await killed.deleteSession(`s${at}`);
  new Database(file).exec(
    "INSERT INTO deletions SELECT id, name FROM sessions WHERE name = 's0'; DELETE FROM sessions WHERE name = 's0'",
  );
  await (await sqliteStore(file)).close();
  expect(foundBeside(file)).toEqual(odd);
});

it("erases a memory that has been removed", async () => {
  const file = scratch("belay.db");
  const store = await sqliteStore(file);
  const memory = await store.memory();
  const [first] = await memory.store("u", [{ text: "<1.secret> zqxwvu" }, { text: "<2.secret> kept" }]);
  await memory.remove("u", [first.id]);
  await store.close();
  expect(foundBeside(file)).toEqual([2]);
  expect(readFileSync(file, "latin1")).not.toContain("qxwvu");
});

it("rewrites a file of the first format, which kept deleted text in its free pages", async () => {
  const file = scratch("belay.db");
  const old = new Database(file);
  old.exec(`PRAGMA journal_mode = WAL; ${migrations[0]}; PRAGMA application_id = 0x424c4159; PRAGMA user_version = 1`);
  for (const at of [1, 2, 3]) {
    old.exec(`INSERT INTO sessions (id, name) VALUES (${at}, 's${at}');
      INSERT INTO events VALUES ((${at} << 32) + 1, 0, '${`<${at}.secret>`.repeat(5_000)}')`);
  }
  old.exec("DELETE FROM events WHERE id >> 32 = 1; DELETE FROM sessions WHERE id = 1");
  expect(foundBeside(file)).toEqual([1, 2, 3]);
  const store = await sqliteStore(file);
  await store.deleteSession("s2");
  await store.close();
  expect(foundBeside(file)).toEqual([3]);
});

it("purges while it and another store stay open, also what was removed or replaced earlier", async () => {
  const file = scratch("belay.db");
  const [store, other] = [await sqliteStore(file), await sqliteStore(file)];
  onTestFinished(() => Promise.all([store.close(), other.close()]));
  const journals = await fill(other, 5);
  for (const at of even) await other.deleteSession(`s${at}`);
  await store.purge();
  expect(foundBeside(file)).toEqual(odd);
  for (const at of odd) expect(await other.read(`s${at}`, 0)).toEqual(journals[at]);
});
