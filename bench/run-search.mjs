// Searches 100,000 runs on SQLite and PostgreSQL, and exits 1 if a median misses the target. See docs/reference/performance.md.
// RUNS sets how many, STORES which, and OLD=1 stores them as an earlier release did.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "libsql";
import { createRuntime, openStore } from "../dist/index.js";
import { startPostgres } from "../packages/infra/scripts/postgres.mjs";
import { storeRuns } from "./many-runs.mjs";

const count = Number(process.env.RUNS ?? 100_000);
const [targetMs, rounds, page] = [100, 15, 100];

let seed = 1;
const below = (bound) => {
  seed = (seed * 48_271) % 2_147_483_647;
  return Math.floor((seed / 2_147_483_647) * bound);
};
// English words are drawn from the manual, so they are as common as they are there. Chinese characters follow Zipf's law.
const english = ["tutorial.md", "architecture.md", "glossary.md"].flatMap((name) =>
  readFileSync(new URL(`../docs/${name}`, import.meta.url), "utf8").match(/[A-Za-z]+[.,]?/g),
);
const words = (length) => Array.from({ length }, () => english[below(english.length)]).join(" ");
const chinese = (length) =>
  String.fromCodePoint(...Array.from({ length }, () => 0x4e00 + Math.floor(3_000 ** (below(1e6) / 1e6))));

const timeOf = (number) => Date.UTC(2026, 0, 1) + number * 60_000;
function describe(number) {
  const text = number % 5 === 0 ? chinese : words;
  const marks = `${number % 2 ? "parcel" : "voucher"}${number % 1_000 === 7 ? " marzipan" : ""}`;
  return {
    input: `${text(30)} order #${1_000_000 + number} ${marks}`,
    answer: `${text(70)}${number === 3 ? " zeppelin 退款 ж" : ""}`,
    scope: number % 2_000 === 1 ? "small" : `tenant-${number % 10}`,
    createdAt: timeOf(number),
  };
}

const few = (every) => Math.min(page, Math.ceil(count / every));
/** Each query, and how many runs it must find. */
const queries = {
  "a word in one run": [{ text: "Zeppelin" }, 1],
  "an order's number": [{ text: "#1000042" }, 1],
  "a word in one run of 1,000": [{ text: "marzipan" }, few(1_000)],
  "a common word": [{ text: "the" }, page],
  "an absent word": [{ text: "xylophone" }, 0],
  "an absent word of common parts": [{ text: "sessionthe" }, 0],
  "common words that never meet": [{ text: "parcel voucher" }, 0],
  "a common letter": [{ text: "e" }, page],
  "a rare letter": [{ text: "Ж" }, 1],
  "two rare Chinese characters": [{ text: "退款" }, 1],
  "an absent sign": [{ text: "%" }, 0],
  "a whole input, pasted": [{ text: undefined }, 1],
  "a common word in a small scope": [{ text: "e", scope: "small" }, few(2_000)],
  "a common word in no failed run": [{ text: "the", status: "failed" }, 0],
  "the oldest hour": [{ until: timeOf(60) }, 60],
  "the newest hour": [{ since: timeOf(count - 60) }, 60],
};

/** Counts the blocks of runs that have yet to be indexed. The newest never is. */
const unindexed = (prefix, blockSize) => `SELECT (SELECT max(n) / ${blockSize} FROM ${prefix}runs) - count(*) AS count
  FROM ${prefix}run_blocks WHERE block IS NOT NULL AND latest IS NOT NULL`;

async function measure(name, address, countUnindexed) {
  const store = await openStore(address);
  const noting = (number) => {
    const run = describe(number);
    if (number === 11) queries["a whole input, pasted"][0].text = run.input;
    return run;
  };
  await storeRuns(store, count, noting, { isOld: process.env.OLD === "1" });
  const runtime = await createRuntime({ agents: [], store, sweepMs: false });
  const timed = async (title, query, expected) => {
    const began = performance.now();
    const { length } = await runtime.runs({ ...query, limit: page });
    if (length !== expected) throw new Error(`${title}: found ${length} runs, and not ${expected}.`);
    return performance.now() - began;
  };
  console.log(`\n${name}, ${count} runs: median and slowest of ${rounds} (target ${targetMs} ms)`);
  // Runs are copied far faster than they can be made, so the index may be behind.
  const [behind, firstMs] = [await countUnindexed(), await timed("the first", { text: "xylophone" }, 0)];
  const began = performance.now();
  while ((await countUnindexed()) > 0) await sleep(500).then(() => runtime.runs({ text: "e", limit: 1 }));
  const waitedS = ((performance.now() - began) / 1_000).toFixed(0);
  console.log(
    `  With ${behind} blocks yet to be indexed, a search took ${firstMs.toFixed(0)} ms. They were done ${waitedS} s later.`,
  );
  for (const [title, [query, expected]] of Object.entries(queries)) {
    const times = [];
    for (let round = 0; round < rounds; round++) times.push(await timed(title, query, expected));
    times.sort((a, b) => a - b);
    const [median, slowest] = [times[rounds >> 1], times.at(-1)];
    if (median >= targetMs) process.exitCode = 1;
    const figures = [median, slowest].map((ms) => `${ms.toFixed(0).padStart(5)} ms`).join("");
    console.log(`  ${title.padEnd(32)}${figures}${median >= targetMs ? "  missed" : ""}`);
  }
  await runtime.close();
  await store.close();
}

const stores = (process.env.STORES ?? "sqlite,postgres").split(",");
if (stores.includes("sqlite")) {
  const folder = mkdtempSync(join(tmpdir(), "belay-bench-"));
  const file = join(folder, "bench.db");
  const countUnindexed = () => new Database(file).prepare(unindexed("", 1_024)).get().count;
  await measure("SQLite", `sqlite:${file}`, countUnindexed).finally(() => rmSync(folder, { recursive: true }));
}
if (stores.includes("postgres")) {
  const postgres = await startPostgres({ fsync: false });
  const url = await postgres.database();
  const countUnindexed = async () => Number(await postgres.sql(url, unindexed("belay.", 4_096)));
  await measure("PostgreSQL", url, countUnindexed).finally(() => postgres.remove());
}
