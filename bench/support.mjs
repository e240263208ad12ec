// The support example's tasks through the Vercel AI SDK, to set beside `belay eval`. See docs/reference/benchmarks.md.
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { moveToNode24 } from "./compare/node-24.mjs";
import { installPeers } from "./peers/install.mjs";

const { SUPPORT_URL: baseUrl, SUPPORT_REPEATS: repeats = "1" } = process.env;
if (!baseUrl || !/^[1-9]\d*$/.test(repeats)) {
  console.error("Set SUPPORT_URL to a server's address, with its /v1, and any SUPPORT_REPEATS to a count.");
  process.exit(2);
}

moveToNode24(new URL(import.meta.url));
installPeers();
const { attempt } = await import("./support/ai-sdk.mjs");
const { problemsOf } = await import("./support/score.mjs");

const { defaults, tasks } = parse(readFileSync(new URL("../examples/support/tasks.yaml", import.meta.url), "utf8"));
const trials = [];
for (let round = 0; round < Number(repeats); round++) {
  for (const task of tasks) {
    const made = await attempt(task, baseUrl);
    const problems = problemsOf({ ...defaults, ...task }, made);
    trials.push({ tag: task.tags, pass: problems.length === 0, steps: made.steps });
    console.error(JSON.stringify({ id: task.id, problems, ...made }));
  }
}

for (const [tag, some] of [...Map.groupBy(trials, ({ tag }) => tag), ["all", trials]])
  console.log(`${tag}: ${some.filter(({ pass }) => pass).length} of ${some.length}`);
console.log(`mean steps: ${(trials.reduce((sum, { steps }) => sum + steps, 0) / trials.length).toFixed(1)}`);
