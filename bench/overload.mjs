// One server with a 512 MB heap, under every kind of overload and fault at once. See docs/reference/benchmarks.md.
import { fork } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { belay, damageRow, fillDisk, ingestAndForget } from "./overload/faults.mjs";
import { call, pay } from "./overload/tenants.mjs";
import { service } from "./service/service.mjs";

const { values } = parseArgs({ allowPositionals: true, options: { minutes: { type: "string", default: "10" } } });
const lengthMs = Number(values.minutes) * 60_000;
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const mib = (bytes) => Math.round(bytes / 2 ** 20);
const percentile = (all, share) => Math.round(all.toSorted((a, b) => a - b)[Math.ceil(all.length * share) - 1]);

// Stands for a vendor that accepts a request of any size.
let largestRequest = 0;
const vendor = createServer((request, response) => {
  largestRequest = Math.max(largestRequest, Number(request.headers["content-length"] ?? 0));
  const reply = { choices: [{ message: { content: "A photo." }, finish_reason: "stop" }] };
  request.resume().on("end", () => response.end(JSON.stringify(reply)));
});
await once(vendor.listen(0, "127.0.0.1"), "listening");

const bench = service({
  config: here("overload/belay.config.mjs"),
  heapMb: 512,
  settleMs: 2_000,
  deltaMs: 12,
  vendorUrl: `http://127.0.0.1:${vendor.address().port}/v1`,
});
const serve = (changes) => bench.start(["serve", "--port", "0"], changes);
const quietInvoices = [];
let unanswered = 0;

/** The quiet tenant starts two runs a second, whether or not its earlier ones have ended. Gives how long each took. */
async function quietRuns(server, forMs) {
  const runs = [];
  for (const end = performance.now() + forMs; performance.now() < end; await sleep(500)) {
    const [invoice, began] = [quietInvoices.push(quietInvoices.length + 1), performance.now()];
    const timed = pay(server, "quiet", invoice).then(({ output }) => {
      if (!output?.includes(` ${invoice} `)) unanswered++;
      return performance.now() - began;
    });
    runs.push(timed);
  }
  return Promise.all(runs);
}

/** Does `work` in the middle of each of `count` equal parts of the benchmark, and gives its results. */
async function spread(count, work) {
  const began = performance.now();
  const results = [];
  for (let part = 0; part < count; part++) {
    await sleep(Math.max(0, began + (lengthMs * (part + 0.5)) / count - performance.now()));
    results.push(await work(part));
  }
  return results;
}

async function memoryOf(server) {
  server.send("measure");
  const [{ heapUsed, external, rss }] = await once(server, "message");
  console.error(`Heap ${mib(heapUsed)} MiB, buffers ${mib(external)} MiB, resident ${mib(rss)} MiB`);
  return { heap: mib(heapUsed + external), resident: mib(rss) };
}

/** Starts a run that ends the process, and restarts the server, with its clock behind, until that run is set aside. */
async function outliveFatalRun(first) {
  let server = first;
  const body = { agent: "fatal", input: "Go.", runId: "fatal" };
  await call(server, "odd", "/v1/runs", { body }).catch(() => {});
  for (let restarts = 0; restarts < 20; await sleep(200)) {
    const run = await call(server, "odd", "/v1/runs/fatal").catch(() => undefined);
    if (run?.status === "failed") return { server, restarts };
    if (server.exitCode === null) continue;
    server = await serve({ clockOffsetMs: -30_000 });
    restarts++;
  }
  throw new Error("One run keeps the server down.");
}

/** How many of the flood's payments have not ended well, once none is going on or five minutes have passed. */
async function countUnfinished(server) {
  const count = async (...statuses) => {
    const lists = statuses.map((status) => call(server, "flood", `/v1/runs?agent=payer&status=${status}`));
    return (await Promise.all(lists)).flatMap(({ items }) => items).length;
  };
  const end = performance.now() + 300_000;
  while (performance.now() < end && (await count("queued", "running", "paused")) > 0) await sleep(1_000);
  return count("queued", "running", "paused", "failed", "cancelled");
}

let troublemakers;
try {
  const server = await serve();
  await quietRuns(server, 3_000);
  const unloaded = await quietRuns(server, lengthMs / 20);
  const victim = await call(server, "history", "/v1/runs?wait=true", { body: { agent: "talker", input: "Hello." } });
  damageRow(bench.folder, victim.runId);

  troublemakers = fork(here("overload/troublemakers.mjs"), [server.url]);
  await once(troublemakers, "message");
  const perMinutes = (minutes) => Math.max(1, Math.floor(lengthMs / 60_000 / minutes));
  const [loaded, memory, healthWasTrue] = await Promise.all([
    quietRuns(server, lengthMs),
    spread(30, () => memoryOf(server)),
    spread(perMinutes(5), () => fillDisk(server)),
    spread(perMinutes(3), () => ingestAndForget(bench.folder)),
    spread(4, (part) => server.send({ clockOffsetMs: [-30_000, 0, 30_000, 0][part] })),
  ]);
  troublemakers.send("stop");
  const [{ answers, accepted }] = await once(troublemakers, "message");
  console.error(answers);

  const unpaidAtCrash = bench.audit(accepted).unpaid;
  const { server: last, restarts } = await outliveFatalRun(server);
  const unfinished = await countUnfinished(last);
  const { damaged } = await belay(bench.folder, "verify");

  // A sample may catch a photo or a body on its way through, so growth is judged by the median of each third.
  const heaps = memory.map(({ heap }) => heap);
  const heapMib = [0, 10, 20].map((from) => percentile(heaps.slice(from, from + 10), 0.5));
  const peakMib = { heap: Math.max(...heaps), resident: Math.max(...memory.map(({ resident }) => resident)) };
  const p95Ms = { unloaded: percentile(unloaded, 0.95), loaded: percentile(loaded, 0.95) };
  const faults = {
    ...bench.audit([...quietInvoices, ...accepted]),
    unanswered,
    unfinished,
    untrueHealth: healthWasTrue.filter((wasTrue) => !wasTrue).length,
    internalErrors: Object.values(answers).reduce((sum, counts) => sum + (counts.internal ?? 0), 0),
    wrongDamage: damaged.map(({ session }) => session).join() !== victim.session,
    heapGrew: heapMib[2] > heapMib[0] * 1.25,
    quietWasSlow: p95Ms.loaded > p95Ms.unloaded * 3,
  };
  const seen = { quietRuns: quietInvoices.length, otherPayments: accepted.length, unpaidAtCrash, restarts };
  const quietMs = { median: percentile(loaded, 0.5), most: percentile(loaded, 1) };
  const largestRequestMib = mib(largestRequest);
  console.log(JSON.stringify({ ...seen, p95Ms, quietMs, heapMib, peakMib, largestRequestMib, ...faults }));
  process.exitCode = Object.values(faults).some(Boolean) ? 1 : 0;
} finally {
  troublemakers?.kill();
  vendor.close().closeAllConnections();
  await bench.stop();
}
