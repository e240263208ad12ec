// How an evaluation is wired. Its loop is tested in orchestration, and the command in the root's tests.
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { folderWith } from "../folder.fixture.ts";
import { calling, toolOf } from "../harness.fixture.ts";
import { scriptedModel } from "../testing.ts";
import { readDataset } from "./dataset/read-dataset.ts";
import { runEval } from "./run-eval.ts";

async function evaluate(task, agent, { writes = { others: "mock", allowed: [] }, ...config } = {}) {
  const baseDir = folderWith({ "tasks.jsonl": JSON.stringify({ id: "t", input: "go", ...task }) });
  const datasetPath = join(baseDir, "tasks.jsonl");
  const report = await runEval({
    ...{ dataset: await readDataset(datasetPath), datasetPath, subject: "", agent: "a", writes },
    ...{ repeats: 1, concurrency: 1, fresh: false, onOpen() {}, onProgress() {} },
    config: { agents: [{ name: "a", ...agent }], baseDir, ...config },
  });
  return { report, trial: report.tasks[0].trials[0] };
}

it.each([
  ["read", {}, {}, "real"],
  ["read", { mocks: { act: "mocked" } }, {}, "mocked"],
  ["idempotent", {}, {}, "Done."],
  ["write", {}, {}, "Done."],
  ["write", {}, { others: "refuse" }, "act was refused"],
  ["write", {}, { allowed: ["a*"] }, "real"],
])(
  "gives a call that is a %s, for the task %o and the writes %o, the result %s",
  async (effect, task, writes, result) => {
    const execute = vi.fn(() => "real");
    const agent = { model: scriptedModel([calling("act"), "ok"]), tools: [toolOf("act", effect, execute)] };
    const { trial } = await evaluate(task, agent, { writes: { others: "mock", allowed: [], ...writes } });
    expect(trial.calls[0].output).toContain(result);
    expect(execute).toHaveBeenCalledTimes(result === "real" ? 1 : 0);
  },
);

it("makes a task's checks, with the agent's model as the judge, and notifies nobody", async () => {
  const model = scriptedModel([calling("act"), "ok", '{"problems":["dull"],"score":1}']);
  const [tools, onInterrupt] = [[toolOf("act", "write", () => "real", { needsApproval: true })], vi.fn()];
  const task = { approve: true, contains: "sorry", notCalled: "acct", rubric: "Be bold." };
  const { report, trial } = await evaluate(task, { model, tools }, { onInterrupt });
  expect(trial.problems).toEqual(['It must contain "sorry".', "dull"]);
  expect(report.warnings).toEqual([expect.stringContaining('names the tool "acct"')]);
  expect(onInterrupt).not.toHaveBeenCalled();
});

it("gives a report in the saved format, without credentials", async () => {
  const secret = "a-long-configured-secret";
  const { report } = await evaluate(
    { input: `use ${secret}` },
    { model: scriptedModel(["ok"]) },
    { secrets: [secret] },
  );
  expect(Object.keys(report).join(" ")).toBe("format version dataset agent at modelVersions warnings summary tasks");
  expect(report).toMatchObject({ format: "belay-eval", version: 1, dataset: "tasks.jsonl", summary: { passed: 1 } });
  expect(JSON.stringify(report)).not.toContain(secret);
});
