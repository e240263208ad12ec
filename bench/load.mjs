// One server on SQLite under many streamed runs at once, and then killed under them. See docs/reference/benchmarks.md.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { countLost, range, service, startRun } from "./service/service.mjs";

const number = (value) => ({ type: "string", default: String(value) });
const { values } = parseArgs({ allowPositionals: true, options: { runs: number(1_000), rounds: number(10) } });
const [runs, rounds] = [Number(values.runs), Number(values.rounds)];
const bench = service({ settleMs: 2_000, deltaMs: 20, atOnce: runs });
const mib = (bytes) => Math.round(bytes / 2 ** 20);

let following = 0;

/** Whether the stream had the last reply in deltas, no event twice, and the outcome. */
async function streamed(server, invoice) {
  const response = await fetch(`${server.url}/v1/runs/run-${invoice}/events`);
  if (++following % runs === 0) server.send("following");
  const text = await response.text();
  const events = [...text.matchAll(/^data: (.*)$/gm)].map(([, json]) => JSON.parse(json));
  const ids = events.flatMap(({ id }) => id ?? []);
  const said = events.flatMap(({ type, data }) => (type === "text.delta" ? data.text : [])).join("");
  const { status, output } = events.at(-1).data;
  return (
    status === "done" && output.includes(` ${invoice} `) && said.endsWith(output) && new Set(ids).size === ids.length
  );
}

try {
  let server = await bench.start(["serve", "--port", "0"], { together: runs });
  const heaps = [];
  let broken = 0;
  for (const round of range(rounds)) {
    const began = performance.now();
    const results = await Promise.all(
      range(runs, round * runs).map((invoice) => startRun(server, invoice).then(() => streamed(server, invoice))),
    );
    const seconds = ((performance.now() - began) / 1000).toFixed(1);
    broken += results.filter((isWhole) => !isWhole).length;
    server.send("measure");
    const [{ heapUsed, rss }] = await once(server, "message");
    heaps.push(heapUsed);
    console.error(`Round ${round + 1}: ${seconds} s, heap ${mib(heapUsed)} MiB, resident ${mib(rss)} MiB`);
  }

  const accepted = range(runs * rounds);
  const load = range(runs, accepted.length).map(async (invoice) => {
    accepted.push(await startRun(server, invoice).then(() => invoice));
    await streamed(server, invoice);
  });
  const settled = Promise.allSettled(load);
  while (bench.attempts().length < runs * (rounds + 0.3)) await sleep(2);
  server.kill("SIGKILL");
  await settled;
  const unpaidAtKill = bench.audit(accepted).unpaid;
  server = await bench.start(["serve", "--port", "0"]);

  const faults = { brokenStreams: broken, lost: await countLost(server, accepted), ...bench.audit(accepted) };
  const heapGrowth = Number((heaps.at(-1) / heaps[Math.min(1, rounds - 1)]).toFixed(2));
  console.log(JSON.stringify({ accepted: accepted.length, unpaidAtKill, heapGrowth, ...faults }));
  process.exitCode = Object.values(faults).some(Boolean) || heapGrowth > 1.2 ? 1 : 0;
} finally {
  await bench.stop();
}
