// CPU for one streamed step of a 10-step run, as a ratio to a bare loop on the same server.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { agent, createRuntime, tool, z } from "../dist/index.js";
import { bareLoop } from "./bare-loop.mjs";

const [steps, runsPerRound, warmUps, rounds] = [10, 100, 3, 9];
const targets = { memory: 2.5, sqlite: 5 };

const server = fork(new URL("model-server.mjs", import.meta.url));
const baseUrl = `http://127.0.0.1:${(await once(server, "message"))[0]}/v1`;
const folder = mkdtempSync(join(tmpdir(), "belay-bench-"));

const input = z.object({ a: z.number(), b: z.number() });
const add = tool({ name: "add", description: "Add.", input, effect: "read", execute: ({ a, b }) => a + b });
const agents = [agent({ name: "adder", model: { provider: "openai-compatible", id: "m", baseUrl }, tools: [add] })];
const memory = await createRuntime({ agents });
const sqlite = await createRuntime({ agents, store: `sqlite:${join(folder, "bench.db")}` });
const on = (runtime) => async () => (await (await runtime.start("adder", String(steps))).outcome()).output;
const contenders = { bare: () => bareLoop(baseUrl, String(steps)), memory: on(memory), sqlite: on(sqlite) };

async function cpuMsPerStep(run) {
  const before = process.cpuUsage();
  for (let count = 0; count < runsPerRound; count++)
    if ((await run()) !== "All added.") throw new Error("A run went wrong.");
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / runsPerRound / steps;
}

// In turn, so that a change in the machine's load falls on all of them.
const samples = { bare: [], memory: [], sqlite: [] };
for (let round = -warmUps; round < rounds; round++) {
  for (const [name, run] of Object.entries(contenders)) {
    const cost = await cpuMsPerStep(run);
    if (round >= 0) samples[name].push(cost);
  }
}
await Promise.all([memory.close(), sqlite.close()]);
server.disconnect();
rmSync(folder, { recursive: true });

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
console.log(`CPU a step on Node ${process.versions.node}, the median of ${rounds} rounds of ${runsPerRound} runs:`);
for (const [name, values] of Object.entries(samples)) {
  const ratio = (median(values) / median(samples.bare)).toFixed(1);
  console.log(
    `  ${name.padEnd(7)}${median(values).toFixed(3)} ms  ${ratio}x${name in targets ? ` (target ${targets[name]}x)` : ""}`,
  );
}
