// Three workers on PostgreSQL, which are killed and frozen, and whose database crashes. See docs/reference/benchmarks.md.
import { setTimeout as sleep } from "node:timers/promises";
import { startPostgres } from "../packages/infra/scripts/postgres.mjs";
import { api, countLost, range, service, startRun } from "./service/service.mjs";

const isShort = process.argv.includes("--short");
const { runs, plan, everyMs, frozenMs, settleMs } = isShort
  ? { runs: 200, plan: ["kill", "freeze", "restart"], everyMs: 7_000, frozenMs: 6_000, settleMs: 9_000 }
  : {
      runs: 2_000,
      plan: ["kill", "freeze", "restart", "kill", "freeze", "kill"],
      everyMs: 12_000,
      frozenMs: 10_000,
      settleMs: 15_000,
    };
const approveEvery = 4;

const postgres = await startPostgres();
const store = await postgres.database();
const bench = service({ store, settleMs, approveEvery, deltaMs: 100 });
const rows = async (sql) =>
  JSON.parse(await postgres.sql(store, `SELECT coalesce(json_agg(found), '[]') FROM (${sql}) AS found`));

/** The sessions that a worker held when it was stopped, and when that was. */
const orphans = [];
async function noteOrphans() {
  const at = Date.now();
  await sleep(1_500);
  // Their leases are the ones that have not been renewed since.
  const sql = `SELECT id FROM belay.sessions WHERE lease_until BETWEEN ${at + 1_000} AND ${at + 3_100}`;
  orphans.push(...(await rows(sql)).map(({ id }) => ({ id, at })));
}

async function persistently(request) {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      if (error.code !== "store_unreachable") throw error;
    }
  }
}

try {
  const [server, ...workers] = await Promise.all([
    bench.start(["serve", "--port", "0", "--no-worker"]),
    ...range(3).map(() => bench.start(["worker"])),
  ]);
  const faults = {
    async kill(at) {
      workers[at].kill("SIGKILL");
      await noteOrphans();
      workers[at] = await bench.start(["worker"]);
    },
    async freeze(at) {
      workers[at].kill("SIGSTOP");
      await Promise.all([noteOrphans(), sleep(frozenMs)]);
      workers[at].kill("SIGCONT");
    },
    async restart() {
      await postgres.crash();
      await sleep(2_000);
      await postgres.start();
    },
  };

  const approved = new Set();
  let isOver = false;
  const approving = (async () => {
    for (; !isOver; await sleep(200)) {
      const { items } = await persistently(() => api(server, "/v1/interrupts"));
      const approve = ({ id }) => persistently(() => api(server, `/v1/interrupts/${id}/answer`, { type: "approve" }));
      const approvals = items.filter(({ kind }) => kind === "approval");
      for (const { input } of approvals) {
        if (bench.attempts().includes(input.invoice))
          throw new Error(`Invoice ${input.invoice} was paid with no approval.`);
        approved.add(input.invoice);
      }
      await Promise.all(approvals.map(approve));
    }
  })();

  const invoices = range(runs);
  const spanMs = everyMs * (plan.length - 0.5) + 3_000;
  await Promise.all([
    ...invoices.map((invoice) =>
      sleep((spanMs * invoice) / runs).then(() => persistently(() => startRun(server, invoice))),
    ),
    ...plan.map((fault, at) => sleep(3_000 + everyMs * at).then(() => faults[fault](at % 3))),
  ]);
  const lost = await countLost(server, invoices);
  isOver = true;
  await approving;

  const events = (type) =>
    rows(
      `SELECT session, (body::json ->> 'at')::bigint AS at FROM belay.events WHERE body::json ->> 'type' = '${type}' ORDER BY 2`,
    );
  const recoveries = await events("run.recovered");
  const takeovers = orphans
    .flatMap(({ id, at }) =>
      recoveries
        .filter((one) => one.session === id && one.at > at)
        .slice(0, 1)
        .map((one) => one.at - at),
    )
    .sort((a, b) => a - b);
  const failures = {
    lost,
    ...bench.audit(invoices),
    unapproved: runs / approveEvery - approved.size,
    workersDown: workers.filter(({ exitCode }) => exitCode !== null).length,
  };
  const takeoverMs = { median: takeovers[takeovers.length >> 1], most: takeovers.at(-1) };
  const seen = {
    approvals: approved.size,
    recoveries: recoveries.length,
    lateResults: (await events("tool.late")).length,
  };
  console.log(
    JSON.stringify({ runs, plan, frozenMs, settleMs, ...seen, takeovers: takeovers.length, takeoverMs, ...failures }),
  );
  process.exitCode =
    Object.values(failures).some(Boolean) || takeovers.length === 0 || (!isShort && takeoverMs.most > 10_000) ? 1 : 0;
} finally {
  await bench.stop();
  await postgres.remove();
}
