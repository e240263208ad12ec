// Times the requests of the Studio's Stats page among 100,000 runs of the last 30 days. See docs/reference/performance.md.
// RUNS sets how many, and STORES which.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createRuntime, openStore } from "../dist/index.js";
import { startPostgres } from "../packages/infra/scripts/postgres.mjs";
import { storeRuns } from "./many-runs.mjs";

const count = Number(process.env.RUNS ?? 100_000);
const day = 86_400_000;

const queries = {
  "a day, the first answer": { withinMs: day, sample: 300 },
  "30 days, the first answer": { withinMs: 30 * day, sample: 300 },
  "30 days, with 10,000 journals": { withinMs: 30 * day, sample: 10_000 },
};

async function measure(name, address) {
  const [store, now] = [await openStore(address), Date.now()];
  await storeRuns(store, count, (number) => ({
    input: `Where is order ${number}?`,
    answer: "It is on its way.",
    scope: `tenant-${number % 10}`,
    createdAt: Math.round(now - (29 * day * (count - number)) / count),
  }));
  const runtime = await createRuntime({ agents: [], store, sweepMs: false });
  console.log(`\n${name}, ${count} runs: the median of 3, and this process's CPU time`);
  for (const [title, query] of Object.entries(queries)) {
    const rounds = [];
    for (let round = 0; round < 3; round++) {
      const [began, cpuBefore] = [performance.now(), process.cpuUsage()];
      const { runs } = await runtime.stats({ ...query, periods: 30 });
      if (query.withinMs > day && runs !== count) throw new Error(`${title}: counted ${runs} runs, and not ${count}.`);
      const { user, system } = process.cpuUsage(cpuBefore);
      rounds.push([performance.now() - began, (user + system) / 1000]);
    }
    const figures = rounds.sort(([a], [b]) => a - b)[1].map((ms) => `${ms.toFixed(0).padStart(6)} ms`);
    console.log(`  ${title.padEnd(32)}${figures.join("")}`);
  }
  await runtime.close();
  await store.close();
}

const stores = (process.env.STORES ?? "sqlite,postgres").split(",");
if (stores.includes("sqlite")) {
  const folder = mkdtempSync(join(tmpdir(), "belay-bench-"));
  await measure("SQLite", `sqlite:${join(folder, "bench.db")}`).finally(() => rmSync(folder, { recursive: true }));
}
if (stores.includes("postgres")) {
  const postgres = await startPostgres({ fsync: false });
  await measure("PostgreSQL", await postgres.database()).finally(() => postgres.remove());
}
