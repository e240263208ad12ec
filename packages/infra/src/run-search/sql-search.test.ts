import { readFileSync } from "node:fs";
import Database from "libsql";
import { expect, it } from "vitest";
import { until } from "../conformance.ts";
import { scratch } from "../scratch.fixture.ts";
import { batch, describeOnSqlStores, runRow } from "../stores/sql-stores.fixture.ts";
import { sqliteStore } from "../stores/sqlite-store.ts";
import { termKeys } from "./grams.ts";

const pieces = ["ab", "abc", "ca", "b", "退款", "款项单", "ж", "%", "_", '"', "\\", "😀", " ", " ", "#12", "'"];

function seeded(seed) {
  const below = (bound) => {
    seed = (seed * 48271) % 2147483647;
    return seed % bound;
  };
  return { below, text: (length) => Array.from({ length }, () => pieces[below(pieces.length)]).join("") };
}

/** Stores a run in a session of its own, or stores it again. */
async function put(store, { id, text, createdAt = 0, ...more }) {
  const seq = (await store.head(id))?.seq ?? 0;
  await store.append(id, batch(seq, ["e"], { runs: [runRow(id, id, more)], texts: [{ id, text, createdAt }] }));
}

/** Stores each group of runs in a block of its own, oldest first, by setting their row numbers. */
async function inBlocks({ store, sql }, groups) {
  const runs = groups.flatMap((group, block) => group.map((run, at) => ({ ...run, n: (block + 1) * 8_192 + at })));
  for (const { n, ...run } of runs) await put(store, run);
  await sql(
    `UPDATE runs SET n = n + 1000000; ${runs.map(({ id, n }) => `UPDATE runs SET n = ${n} WHERE id = '${id}'`).join(";")}`,
  );
}

const found = async (store, terms, more) =>
  (await store.searchRuns({ terms, limit: 999, ...more })).map(({ id }) => id);

/** Searches, which sets the indexing going, until this many blocks have an index. */
function indexed({ store, count }, blocks) {
  return until(async () => {
    await found(store, ["x"]);
    return (await count("run_blocks WHERE latest IS NOT NULL AND block IS NOT NULL")) === blocks;
  });
}

const oneEach = (...texts) => texts.map((text, at) => [{ id: `r${at}`, text }]);

describeOnSqlStores("searching runs", (create) => {
  it("finds with its index just what a reading of every run finds", async () => {
    const [db, { below, text }] = [await create(), seeded(7)];
    const runs = Array.from({ length: 160 }, (_, at) => ({
      ...{ id: `r${at}`, createdAt: at * 10 + below(50), scope: `s${below(3)}`, user: `u${below(3)}` },
      ...{ status: below(4) ? "done" : "failed", text: text(12) },
    }));
    // One is too long to test in SQL, and one too long to index.
    runs[5].text = `${"z".repeat(20_000)} ${runs[5].text}`;
    runs[45].text = `${"z".repeat(120_000)} ${runs[45].text}`;
    await inBlocks(
      db,
      [0, 40, 80, 120].map((start) => runs.slice(start, start + 40)),
    );
    await indexed(db, 3);
    let hits = 0;
    for (let round = 0; round < 150; round++) {
      const terms = Array.from({ length: below(8) ? below(3) : 6 }, () => text(1 + below(2)))
        .join(" ")
        .split(" ")
        .filter(Boolean);
      const filters = [
        {},
        { scope: "s1" },
        { user: "u2", status: "failed" },
        { session: "r45" },
        { since: 390, until: 820 },
      ];
      const { since = 0, until = 1e6, session, ...facets } = filters[round % 5];
      const [last, limit] = [below(3) ? 160 : below(160), 1 + below(120)];
      const expected = runs
        .slice(0, last)
        .filter((run) => terms.every((term) => run.text.includes(term)) && run.id === (session ?? run.id))
        .filter((run) => run.createdAt >= since && run.createdAt < until)
        .filter((run) => Object.entries(facets).every(([name, value]) => run[name] === value))
        .map(({ id }) => id);
      const query = { ...filters[round % 5], after: runs[last]?.id, limit };
      expect(await found(db.store, terms, query), terms.join(" ")).toEqual(expected.reverse().slice(0, limit));
      hits += expected.length;
    }
    expect(hits).toBeGreaterThan(1_000);
  });

  it("reads only the runs that the index names", async () => {
    const db = await create();
    await inBlocks(db, oneEach("needle", "hay"));
    await indexed(db, 1);
    await db.sql("UPDATE run_grams SET postings = ''");
    expect(await found(db.store, ["needle"])).toEqual([]);
    await db.sql("DELETE FROM run_grams");
    expect(await found(db.store, ["needle"])).toEqual(["r0"]);
  });

  it("sees at once what another process changes in a block that has an index", async () => {
    const db = await create();
    await inBlocks(db, oneEach("asked", "other", "newest"));
    await indexed(db, 2);
    await put(await db.open(), { id: "r0", text: "asked answered" });
    expect(await found(db.store, ["answered"])).toEqual(["r0"]);
    await indexed(db, 2);
    expect(await found(db.store, ["answered"])).toEqual(["r0"]);
  });

  it("takes over a block whose builder died", async () => {
    const db = await create();
    await inBlocks(db, oneEach("needle", "hay"));
    await db.sql("INSERT INTO run_blocks (block, begun_at) VALUES (2, 0), (8, 0)");
    await indexed(db, 1);
    expect(await found(db.store, ["needle"])).toEqual(["r0"]);
  });

  it("keeps nothing of a deleted run in the index", async () => {
    const db = await create();
    await inBlocks(db, oneEach("secret", "newest"));
    await indexed(db, 1);
    expect(await db.count("run_grams")).toBeGreaterThan(0);
    await db.store.deleteSession("r0");
    await db.store.purge();
    expect(await db.count("run_grams")).toBe(0);
  });

  it("wants a text again for a run that an older process has moved on, or that was repaired", async () => {
    const { store, sql } = await create();
    for (const id of ["a", "b", "c"]) await put(store, { id, text: "asked", status: "paused" });
    await sql("UPDATE runs SET status = 'done' WHERE id = 'a'");
    await store.repair("b", { expectedSeq: 1, runs: [runRow("b", "b", { status: "paused" })] });
    expect((await store.runsWithoutText({ limit: 9 })).map(({ id }) => id)).toEqual(["b", "a"]);
  });
});

it("takes a deleted run's text, and the index made of it, out of a SQLite file", async () => {
  const file = scratch("belay.db");
  const store = await sqliteStore(file);
  const raw = new Database(file, { timeout: 10_000 });
  const count = async (from) => raw.prepare(`SELECT count(*) AS count FROM ${from}`).get().count;
  const db = { store, count, sql: async (sql) => raw.exec(sql) };
  await inBlocks(db, [
    [
      { id: "gone", text: "qzjxv" },
      { id: "kept", text: "hello" },
    ],
    [{ id: "newest", text: "hello" }],
  ]);
  await indexed(db, 1);
  const traces = ["qzjxv", ...termKeys("qzjxv").map((key) => `\n${key.toString(36)} `)];
  const inFiles = () => {
    const bytes = readFileSync(file, "latin1") + readFileSync(`${file}-wal`, "latin1");
    return traces.filter((trace) => bytes.includes(trace));
  };
  expect(inFiles()).toEqual(traces);
  await store.deleteSession("gone");
  await store.purge();
  expect(inFiles()).toEqual([]);
  expect(await found(store, ["hello"])).toEqual(["newest", "kept"]);
  await store.close();
});
