import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith, setUp, transcript } from "../../packages/interface/src/harness.fixture.ts";
import { builtins } from "../../packages/interface/src/index.ts";

const { runCode, shell } = builtins;

const asking = (name, input) => ({ calls: [{ name, input }] });
const lastResult = (model) => transcript(model.requests.at(-1).messages).at(-1);
const approve = async (runtime, { interrupts }) =>
  (await runtime.answer(interrupts[0].id, { type: "approve" })).outcome();

it("tells the model of a limit without trying the code again", async () => {
  const script = [asking("run_code", { code: "console.log('begun'); for (;;);" }), "ok"];
  const { start, model } = await setUp(script, { tools: [runCode({ timeoutMs: "500" })] });
  const types = [];
  for await (const { type } of (await start()).events()) types.push(type);
  expect(types.filter((type) => type.startsWith("tool."))).toEqual(["tool.started", "tool.finished"]);
  expect(lastResult(model)).toMatch(/^error: .*time limit of 500 ms.*\nbegun/s);
});

it("asks before an unconfined command, and reports a slow one as a result, without its secrets", async () => {
  const env = { A_TOKEN: "a-token-1234567890" };
  const tools = [shell({ root: folderWith(), sandbox: "false", timeoutMs: "1000", env })];
  const { run, runtime, model } = await setUp([asking("shell", { command: "echo is $A_TOKEN; sleep 100" }), "ok"], {
    tools,
  });
  const paused = await run();
  expect(paused.interrupts).toMatchObject([{ kind: "approval", tool: "shell" }]);
  expect(await approve(runtime, paused)).toMatchObject({ status: "done", interrupts: [] });
  expect(lastResult(model)).toMatch(/^result: The command was stopped at its time limit of 1000 ms.*\nis /s);
  expect(lastResult(model)).not.toContain(env.A_TOKEN);
});

it("asks again when the same relative root has become another folder", async () => {
  const [before, after] = [folderWith(), folderWith()];
  const deploy = (script, baseDir, store?) =>
    setUp(script, { tools: [shell({ root: ".", sandbox: false })] }, { store, baseDir });
  const old = await deploy([asking("shell", { command: "touch made" })], before);
  const paused = await old.run();
  await old.runtime.close();

  const { runtime } = await deploy(["ok"], after, old.store);
  const again = await approve(runtime, paused);
  expect([again.status, existsSync(join(after, "made"))]).toEqual(["paused", false]);
  expect([(await approve(runtime, again)).status, existsSync(join(after, "made"))]).toEqual(["done", true]);
});
