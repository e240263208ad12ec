// How many runs a second one server and two workers finish on PostgreSQL. See docs/reference/benchmarks.md.
import { startPostgres } from "../packages/infra/scripts/postgres.mjs";
import { countLost, range, service, startRun } from "./service/service.mjs";

const [warmUp, runs, clients] = [500, 3_000, 20];
const postgres = await startPostgres();
const store = await postgres.database();
const bench = service({ store, deltaMs: 0 });
const figure = async (sql) => Number(await postgres.sql(store, `SELECT ${sql}`));
const totals = async () => ({
  at: performance.now(),
  commits: await figure("pg_snapshot_xmax(pg_current_snapshot())"),
  logBytes: await figure("pg_current_wal_lsn() - '0/0'"),
  bytes: await figure("sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables WHERE schemaname = 'belay'"),
});

try {
  const [server] = await Promise.all([
    bench.start(["serve", "--port", "0", "--no-worker"]),
    bench.start(["worker"]),
    bench.start(["worker"]),
  ]);
  const carryOut = async (invoices) => {
    const waiting = invoices.values();
    await Promise.all(
      range(clients).map(async () => {
        for (const invoice of waiting) await startRun(server, invoice);
      }),
    );
    if ((await countLost(server, invoices)) > 0) throw new Error("A run was lost.");
  };
  await carryOut(range(warmUp));
  const before = await totals();
  await carryOut(range(runs, warmUp));
  const after = await totals();
  const each = (name) => Math.round((after[name] - before[name]) / runs);
  const runsPerSecond = Math.round((runs * 1000) / (after.at - before.at));
  const queueBytes = await figure(
    "sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables WHERE schemaname = 'belay_queue'",
  );
  console.log(
    JSON.stringify({
      runsPerSecond,
      eachRun: { commits: each("commits"), logBytes: each("logBytes"), bytes: each("bytes") },
      queueBytes,
    }),
  );
} finally {
  await bench.stop();
  await postgres.remove();
}
