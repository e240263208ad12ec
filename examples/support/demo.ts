// What `npm start` runs. With BELAY_RECORD=1, a successful run replaces recording.json.
import { fileURLToPath } from "node:url";
import { createRuntime, loadConfig, type Outcome, type RunEvent, type RuntimeOptions } from "belay-agent";
import { readRecording, recordedModel, saveRecording } from "./recording.ts";
import { openShop } from "./shop.ts";
import { supportAgent } from "./support.ts";

const question = "Where is order 7?";
const belay = process.env.BELAY_COMMAND ?? "belay";

function show({ type, data }: RunEvent): void {
  if (type === "run.started") console.log(`Model: ${data.model}`);
  else if (type === "model.finished" && data.step === 1) console.log(`\n> ${question}`);
  else if (type === "tool.started") console.log(`  → ${data.tool} ${JSON.stringify(data.input)}`);
  else if (type === "tool.finished") console.log(`  ← ${data.output}`);
  else if (type === "model.failed" && data.retryAt) console.log(`  ${data.error.message} Trying again.`);
}

async function ask(config: RuntimeOptions, record = false): Promise<Outcome> {
  // The store also holds the user's own runs, which are theirs to resume.
  const runtime = await createRuntime({ ...config, sweepMs: false });
  try {
    const run = await runtime.start("support", question);
    process.once("SIGINT", () => void runtime.cancel(run.id).catch(() => {}));
    for await (const event of run.events()) show(event);
    const outcome = await run.outcome();
    if (outcome.status === "done") console.log(`\n${outcome.output}\n`);
    if (outcome.status === "done" && record) await saveRecording(run, question);
    return outcome;
  } finally {
    await runtime.close();
  }
}

async function playRecording(config: RuntimeOptions, reason: string): Promise<Outcome> {
  const recording = readRecording();
  console.log(`\nNo model can be had. ${reason}
You can also set BELAY_MODEL, or a vendor's key such as OPENAI_API_KEY, in the environment or in .env.

RECORDING: the model's replies below were recorded from ${recording.model} on ${recording.recordedAt}.
The tools and the journal are live.\n`);
  // An untouched shop, so that the tool says what it said then.
  const outcome = await ask({ ...config, agents: [supportAgent(openShop(":memory:"), recordedModel(recording))] });
  console.log(
    `That was a RECORDING. Your own questions need a real model. See its journal: ${belay} show ${outcome.runId}`,
  );
  return outcome;
}

async function main(): Promise<number> {
  const config = await loadConfig({ path: fileURLToPath(new URL("belay.config.ts", import.meta.url)) });
  const outcome = await ask(config, process.env.BELAY_RECORD === "1");
  if (outcome.status === "failed" && outcome.error.code === "model_unavailable") {
    return (await playRecording(config, outcome.error.message)).status === "done" ? 0 : 1;
  }
  if (outcome.status === "cancelled") return 130;
  if (outcome.status !== "done") {
    console.error(
      `${outcome.status === "failed" ? outcome.error.message : "The run paused."}\nSee: ${belay} show ${outcome.runId}`,
    );
    return outcome.status === "paused" ? 3 : 1;
  }
  console.log(`Try next:
  ${belay} show ${outcome.runId}
  ${belay} run "And where is order 3?" --session ${outcome.session}
  ${belay} chat
  ${belay} --help`);
  return 0;
}

process.exitCode = await main().catch((error: Error) => {
  console.error(error.message);
  return 2;
});
