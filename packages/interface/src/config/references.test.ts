import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { folderWith, transcript } from "../harness.fixture.ts";
import { createRuntime, loadConfig } from "../index.ts";
import { scriptedModel } from "../testing.ts";

const asking = (name, input) => ({ calls: [{ name, input }] });
const withAgent = (lines) => `agents:\n  - name: a\n    model: local\n${lines.replace(/^/gm, "    ")}\n`;

/** The runtime of a belay.yaml, with a script in place of its agent's model. */
async function fromYaml(yaml, script = [], files = {}) {
  const config = await loadConfig({ path: join(folderWith({ "belay.yaml": yaml, ...files }), "belay.yaml") });
  const model = scriptedModel(script);
  const runtime = await createRuntime({ ...config, agents: config.agents.map((agent) => ({ ...agent, model })) });
  onTestFinished(() => runtime.close());
  const run = async (input = "go", options = {}) => (await runtime.start("a", input, options)).outcome();
  const offered = () => model.requests.at(-1).tools.map(({ name }) => name);
  return { run, offered, lastResult: () => transcript(model.requests.at(-1).messages).at(-1) };
}

it("takes guards by name and by module, for the runtime and for an agent", async () => {
  const yaml = `middleware:
  - inputLimit: { maxChars: 10 }
  - personalData
${withAgent(`middleware:
  - injection: { words: [sudo], action: ask }
  - moderation: { words: [heck] }
  - ./guards.mjs#sign`)}`;
  const sign = 'export const sign = { onOutput: (text) => ({ type: "replace", value: text + " ana@example.org" }) };';
  const { run } = await fromYaml(yaml, ["Regards,", "Oh heck"], { "guards.mjs": sign });
  expect((await run("x".repeat(11))).error.message).toContain('Guard "inputLimit" blocked');
  expect((await run("sudo")).interrupts[0].message).toContain('Guard "injection" asks');
  expect((await run()).output).toBe("Regards, [email]");
  expect((await run()).error.message).toContain('Guard "moderation" blocked');
});

it("applies the runtime's and an agent's permissions to a run's scope and data", async () => {
  const yaml = `permissions:
  - deny: [run_code]
    unless: { data: { role: staff } }
${withAgent(`tools: [calculator, runCode, askPerson]
permissions: { allow: run_*, when: { scope: 7 } }`)}`;
  const { run, offered, lastResult } = await fromYaml(yaml, [asking("run_code", { code: "1" }), "ok", "ok", "ok"]);
  await run();
  expect(offered()).toEqual(["calculator", "ask_person"]);
  expect(lastResult()).toContain('There is no tool named "run_code"');
  await run("go", { data: { role: "staff" } });
  expect(offered()).toEqual(["calculator", "run_code", "ask_person"]);
  await run("go", { data: { role: "staff" }, scope: "7" });
  expect(offered()).toEqual(["run_code"]);
});

it("asks before an unconfined command, whatever the agent waives", async () => {
  const yaml = withAgent(`tools: [shell: { root: ., sandbox: false }]
approvals: { shell: false }
allowAfterUntrusted: "*"`);
  const { run } = await fromYaml(yaml, [asking("shell", { command: "true" })]);
  expect(await run()).toMatchObject({
    status: "paused",
    interrupts: [{ kind: "approval", tool: "shell" }],
    usage: { toolCalls: 0 },
  });
});

it.each([
  [`mcpServers: mcp.json\n${withAgent("")}`, "mcpServers is an option of an agent. Move it under"],
  [`tools: [calculator]\n${withAgent("")}`, "tools is an option of an agent. Move it under"],
  [withAgent("tools: [mcp: { command: x }]"), "belay.yaml: mcp: name: this is missing"],
  [withAgent("tools: [personalData]"), '"personalData" is no tool. Move it under middleware.'],
  [withAgent("middleware: [files: { root: . }]"), '"files" is no middleware. Move it under tools.'],
  [withAgent("tools: [fetch_url]"), "or a built-in one: askPerson, calculator, files, fetchUrl"],
  [withAgent("tools:\n  - files:\n    root: ."), 'indent "root" further, so that it is an option of files'],
  [withAgent("middleware: [moderation]"), "belay.yaml: guards.moderation: give words, check or model"],
  [withAgent("tools: [fetchUrl]\npermissions: { deny: fetchUrl }"), 'deny "fetchUrl", which is no tool there'],
])("refuses what is misplaced or misnamed, with the next step (%#)", async (yaml, message) => {
  await expect(fromYaml(yaml)).rejects.toMatchObject({
    code: "invalid_config",
    message: expect.stringContaining(message),
  });
});
