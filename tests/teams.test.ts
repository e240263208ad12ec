import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { eventually, modelServer, project, root } from "./project.fixture.ts";

const tools = `import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { tool } from "belay-agent";
export const pay = tool({ name: "pay", description: "", needsApproval: true, execute: () => appendFileSync("ledger.txt", "pay ") ?? "paid" });
export const look = tool({ name: "look", description: "", effect: "read", async execute() {
  appendFileSync("ledger.txt", "look ");
  while (existsSync("hang")) await sleep(20);
  return "seen";
} });`;

/** An agent's instructions are the tools that it calls, all at once, or else what it says. */
function obeying(messages) {
  const [instructions, results] = [messages[0].content, messages.filter(({ role }) => role === "tool")];
  if (results.length > 0 && instructions.startsWith("call")) return results.map(({ content }) => content).join(" and ");
  if (instructions.startsWith("Split the user's"))
    return JSON.stringify({ subtasks: [{ id: "1", worker: "one", task: "go" }] });
  if (instructions.startsWith("Answer the user's")) return `planned ${messages.at(-1).content.split("\n").at(-1)}`;
  if (instructions.startsWith("Judge")) return '{"problems":[],"score":9}';
  const [verb, ...names] = instructions.split(" ");
  return verb === "call"
    ? names.map((name) => [name, /^(pay|look|transfer.*)$/.test(name) ? {} : { task: "go" }])
    : instructions;
}

async function team(yaml, files = {}) {
  const { env, requests } = await modelServer(obeying);
  const lines = Object.entries(env).map(([name, value]) => `${name}=${value}\n`);
  return { requests, ...project({ "belay.yaml": yaml, "tools.mjs": tools, ".env": lines.join(""), ...files }) };
}

it("declares every pattern in belay.yaml", async () => {
  const { json } = await team(
    `agents:
  one: { model: auto, instructions: first }
  two: { model: auto, instructions: second }
  yes-man: { model: auto, instructions: '{"type":"accept"}' }
  proposer: { model: auto, instructions: '{"type":"propose","content":"noon"}' }
  front: { model: auto, instructions: call transfer_to_two, handoffs: [two] }
  boss: { pattern: supervisor, model: auto, instructions: call one two, workers: [one, two] }
  line: { pattern: pipeline, agents: [one, boss] }
  plan: { pattern: planner, model: auto, workers: [one], maxReplans: 1 }
  table: { pattern: roundTable, peers: [proposer, yes-man], maxTurns: 4 }
  loop:
    pattern: reflect
    agent: line
    maxRounds: 2
    improver: ./checks.mjs#advise
    evaluators:
      - rules: { contains: third }
      - rubric: { model: auto, rubric: "Costs \${much}" }
      - ./checks.mjs#isFine
`,
    { "checks.mjs": "export const isFine = () => ({ score: 1, pass: true }); export const advise = () => [];" },
  );
  const expected = {
    front: ["second", 2],
    boss: ["first and second", 4],
    line: ["first and second", 5],
    plan: ["planned first", 3],
    table: [expect.objectContaining({ agreed: true, proposal: "noon" }), 2],
    loop: ["first and second", 12],
  };
  for (const [name, [output, modelCalls]] of Object.entries(expected))
    expect((await json("run", "go", "--agent", name)).value).toMatchObject({ output, usage: { modelCalls } });
});

it("accepts the manual's own YAML", async () => {
  const [, yaml] = /```yaml\n(.*?)```/s.exec(readFileSync(join(root, "docs/guides/teams.md"), "utf8"));
  const { belay } = await team(yaml, { "checks.ts": "export const isPolite = () => ({ score: 1, pass: true });" });
  expect(await belay(["check"])).toMatchObject({ code: 0 });
});

it.each([
  [
    "{ a: { pattern: pipeline, agents: [b] }, b: { pattern: reflect, agent: a, evaluators: [{ rules: { minChars: 1 } }] } }",
    "cycle: a → b → a",
  ],
  ["{ a: { pattern: pipelin } }", 'no pattern "pipelin". The patterns are: supervisor, pipeline'],
  ["{ a: { peers: [b, c] } }", 'an agent with "peers" needs a "pattern"'],
  ["{ a: { pattern: pipeline, agents: [b] } }", '"a" needs an agent "b"'],
])("refuses the team %s", async (agents, message) => {
  const { belay } = await team(`agents: ${agents}`);
  expect(await belay(["run", "go"])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

it("answers a worker's approval in another process, after one was killed while its sibling worked", async () => {
  const { belay, json, read, folder, requests } = await team(
    `agents:
  boss: { pattern: supervisor, model: auto, instructions: call payer looker, workers: [payer, looker] }
  payer: { model: auto, instructions: call pay, tools: ["./tools.mjs#pay"] }
  looker: { model: auto, instructions: call look, tools: ["./tools.mjs#look"] }`,
  );
  writeFileSync(join(folder, "hang"), "");
  const first = belay(["run", "go", "--run-id", "r"]);
  await eventually(async () =>
    expect([read("ledger.txt"), (await json("pending")).value.length]).toEqual(["look ", 1]),
  );
  first.child.kill("SIGKILL");
  await first;
  rmSync(join(folder, "hang"));

  const paused = await json("resume", "r");
  expect(paused).toMatchObject({ code: 3, value: { interrupts: [{ tool: "pay", rootRunId: "r" }] } });
  const done = await json("approve", paused.value.interrupts[0].id);
  expect(done).toMatchObject({ code: 0, value: { runId: "r", output: "paid and seen" } });
  expect([read("ledger.txt"), requests.length]).toEqual(["look look pay ", 6]);
});
