// The time to open a session and take one more turn, against the number of steps that it already has.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createRuntime, tool, z } from "../dist/index.js";

const folder = mkdtempSync(join(tmpdir(), "belay-bench-"));
const store = `sqlite:${join(folder, "bench.db")}`;
const execute = ({ n }) => `Result ${n}: ${"the lamp is on its way ".repeat(44)}`;
const tools = [tool({ name: "look", description: "Look.", input: z.object({ n: z.int() }), effect: "read", execute })];

let left = 0;
const generate = async () => ({
  content: [left-- > 0 ? { type: "call", name: "look", arguments: `{"n":${left}}` } : { type: "text", text: "Done." }],
});
const model = { provider: "bench", id: "m", generate };
const agents = [{ name: "a", model, tools, limits: { steps: 20_000 }, context: { summarize: "rules" } }];

async function turn(session, steps) {
  left = steps;
  const runtime = await createRuntime({ agents, store });
  const began = performance.now();
  const { status } = await (await runtime.start("a", "Go on.", { session })).outcome();
  const ms = performance.now() - began;
  await runtime.close();
  if (status !== "done") throw new Error("A run went wrong.");
  return ms;
}

// A session's size in view depends on where it is between two compactions, so each is measured across a whole cycle.
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const lengths = [1_000, 10_000];
const perStep = [];
for (const steps of lengths) perStep.push((await turn(`s${steps}`, steps)) / steps);
const opens = lengths.map(() => []);
for (let round = 0; round < 21; round++) {
  for (const [at, steps] of lengths.entries()) {
    opens[at].push(await turn(`s${steps}`, 0));
    await turn(`s${steps}`, 4);
  }
}
rmSync(folder, { recursive: true });

console.log("\nA session of 1 KB results on SQLite, at 1,000 steps and at 10,000:");
for (const [name, [short, long]] of Object.entries({ "a step": perStep, "opening it for a turn": opens.map(median) })) {
  console.log(`  ${name.padEnd(23)}${short.toFixed(2)} ms, then ${(long / short).toFixed(2)}x`);
}
