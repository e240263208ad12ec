import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync, symlinkSync } from "node:fs";
import { createInterface } from "node:readline";
import Database from "libsql";
import { expect, it, onTestFinished } from "vitest";
import { scratch } from "../scratch.fixture.ts";
import { connect } from "./sqlite-connection.ts";
import { openDatabase } from "./sqlite-schema.ts";
import { sqliteStore } from "./sqlite-store.ts";

const megabyte = 1024 * 1024;
const logSize = (file) => statSync(`${file}-wal`).size;
const batch = (expectedSeq, length) => ({ expectedSeq, events: [`${expectedSeq}`.padEnd(length)], dueAt: null });

/** Runs `code` in another process, with `file`, `Database` and `sqliteStore` in scope. `line` gives what it prints next. */
function otherProcess(file, code) {
  const source = `
    import { createJiti } from "jiti";
    import Database from "libsql";
    const file = process.argv[1];
    const sqliteStore = async () => (await createJiti(import.meta.url).import("./sqlite-store.ts")).sqliteStore(file);
    ${code}`;
  const args = ["--conditions=belay-source", "--input-type=module", "-e", source, file];
  const child = spawn(process.execPath, args, { cwd: import.meta.dirname, stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return { child, line: async () => (await lines.next()).value };
}

it.each([connect, openDatabase])("leaves SQLite no checkpoint of its own, in a file opened by %o", async (open) => {
  const db = await open(scratch("belay.db"));
  expect(db.all("PRAGMA wal_autocheckpoint")).toEqual([{ wal_autocheckpoint: 0 }]);
});

it("copies nothing into the file on closing while another process is writing", async () => {
  const file = scratch("belay.db");
  const store = await sqliteStore(file);
  await store.append("s", batch(0, 1));
  const before = readFileSync(file);
  const writer = otherProcess(
    file,
    `globalThis.db = new Database(file); db.exec("BEGIN IMMEDIATE"); console.log("writing"); process.stdin.resume();`,
  );
  expect(await writer.line()).toBe("writing");
  await store.close();
  expect(readFileSync(file).equals(before)).toBe(true);
  expect(await (await sqliteStore(file)).read("s", 0)).toEqual(["0"]);
});

it.each([
  ["in transactions", async () => undefined],
  ["as single statements", (store) => store.acquire("s", 60_000)],
])("keeps the log small under steady writes %s, also through a link to the file", async (_, epochOf) => {
  const [file, link] = [scratch("belay.db"), scratch("link.db")];
  await (await sqliteStore(file)).close();
  symlinkSync(file, link);
  const store = await sqliteStore(link);
  await store.append("s", batch(0, 1));
  const epoch = await epochOf(store);
  for (let seq = 1; seq <= 400; seq++) await store.append("s", { ...batch(seq, 100_000), epoch });
  expect(statSync(file).size).toBeGreaterThan(24 * megabyte);
  expect(logSize(file)).toBeLessThan(16 * megabyte);
});

it("goes on writing beside a long read, and shrinks the log once that has ended", async () => {
  const file = scratch("belay.db");
  const store = await sqliteStore(file);
  let seq = 0;
  const write = async (count) => {
    for (const end = seq + count; seq < end; seq++) await store.append("s", batch(seq, 100_000));
  };
  await write(1);
  const reader = new Database(file);
  const count = () => reader.prepare("SELECT count(*) AS n FROM events").all([])[0].n;
  reader.exec("BEGIN");
  count();
  await write(200);
  expect([count(), logSize(file) > 20 * megabyte]).toEqual([1, true]);
  reader.exec("COMMIT");
  await write(150);
  expect([count(), logSize(file) < 16 * megabyte]).toEqual([351, true]);
});

it("loses nothing and keeps the log bounded while several processes write, read, open and close", async () => {
  const file = scratch("belay.db");
  const store = await sqliteStore(file);
  // Its reads overlap, so there is never a moment without one.
  const reader = otherProcess(
    file,
    `const pair = [new Database(file), new Database(file)];
     let turn = 0;
     setInterval(() => {
       const db = pair[turn++ % 2];
       db.exec((db.inTransaction ? "COMMIT; " : "") + "BEGIN; SELECT count(*) FROM sessions");
       if (turn === 1) console.log("reading");
     }, 5);`,
  );
  await reader.line();
  const writers = ["a", "b", "c"].map((name) =>
    otherProcess(
      file,
      `const { statSync } = await import("node:fs");
       let [store, largest] = [await sqliteStore(), 0];
       console.log("ready");
       await new Promise((resolve) => process.stdin.on("end", resolve).resume());
       for (let seq = 0; seq < 400; seq++) {
         await store.append("${name}", { expectedSeq: seq, events: [String(seq).padEnd(100_000)], dueAt: null });
         largest = Math.max(largest, statSync(file + "-wal").size);
         if ("${name}" === "c" && seq % 20 === 0) store = await store.close().then(sqliteStore);
       }
       await store.close();
       console.log(largest);`,
    ),
  );
  await Promise.all(writers.map(({ line }) => line()));
  const exits = Promise.all(writers.map(({ child }) => once(child, "exit")));
  for (const { child } of writers) child.stdin.end();
  const largest = Math.max(...(await Promise.all(writers.map(async ({ line }) => Number(await line())))));
  expect((await exits).map(([code]) => code)).toEqual([0, 0, 0]);

  // 120 MB were written.
  expect(largest).toBeLessThan(80 * megabyte);
  const all = Array.from({ length: 400 }, (_, seq) => seq);
  for (const name of ["a", "b", "c"]) expect((await store.read(name, 0)).map(Number)).toEqual(all);
  expect(new Database(file).prepare("PRAGMA integrity_check").all([])).toEqual([{ integrity_check: "ok" }]);
});
