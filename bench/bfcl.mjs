// Belay and the Vercel AI SDK on a sample of the Berkeley Function Calling Leaderboard. See docs/reference/benchmarks.md.
import { appendFileSync, existsSync } from "node:fs";
import { readQuestions, readRows, sample } from "./bfcl/questions.mjs";
import { report } from "./bfcl/report.mjs";
import { toRequest } from "./bfcl/request.mjs";
import { moveToNode24 } from "./compare/node-24.mjs";
import { installPeers } from "./peers/install.mjs";

const { BFCL_URL: baseUrl, BFCL_DATA: folder, BFCL_RESULTS: resultsFile, BFCL_MODEL: model = "default" } = process.env;
if (!baseUrl || !folder) {
  console.error("Set BFCL_URL to a server's address, with its /v1, and BFCL_DATA to the folder of BFCL's questions.");
  process.exit(2);
}

moveToNode24(new URL(import.meta.url));
installPeers();
const contenders = Object.entries({
  Belay: await import("./bfcl/belay.mjs"),
  "AI SDK": await import("./bfcl/ai-sdk.mjs"),
});

/** A server that has gone must stop the benchmark, and not count as wrong answers. */
async function requireServer() {
  const response = await fetch(`${baseUrl}/models`).catch(() => undefined);
  await response?.body?.cancel();
  if (response?.ok) return;
  console.error(`No model is served at ${baseUrl}. Start the server, and run this again.`);
  process.exit(1);
}

const questions = sample(readQuestions(folder), { seed: 1, perCategory: 35 });
const earlier = resultsFile && existsSync(resultsFile) ? readRows(resultsFile) : [];
const results = new Map(earlier.map(({ id, steps }) => [id, steps]));

for (const [at, question] of questions.entries()) {
  if (results.has(question.id)) continue;
  const steps = {};
  // The second finds the prompt in the server's cache, which can change a close choice of token. So they take turns.
  for (const [name, { ask }] of at % 2 === 0 ? contenders : contenders.toReversed()) {
    steps[name] = await ask(toRequest(question), { baseUrl, model });
    if (steps[name].some(({ error }) => error)) await requireServer();
  }
  results.set(question.id, steps);
  if (resultsFile) appendFileSync(resultsFile, `${JSON.stringify({ id: question.id, steps })}\n`);
  console.error(`${at + 1}/${questions.length} ${question.id}`);
}

const names = contenders.map(([name]) => name);
console.log(report(questions, results, names));
