import { expect, it } from "vitest";
import { calling, toolOf } from "../harness.fixture.ts";
import { agent, evaluators, reflect, z } from "../index.ts";
import { launch, resultsOf, taskOf } from "../team.fixture.ts";
import { scriptedModel } from "../testing.ts";

const calls = [{ tool: "crm_find", input: { id: 7, where: { city: "Oslo", zip: 1 }, tags: ["a"] }, status: "ok" }];
const attempt = { input: "go", output: ' {"n": 1} ', calls, steps: 2 };

it.each([
  [evaluators.calls({ called: "crm_*", notCalled: "refund" }), 1],
  [evaluators.calls({ called: ["crm_find", "refund"] }), 0.5],
  [evaluators.calls({ notCalled: "*" }), 0],
  [evaluators.calls({ arguments: { crm_find: { where: { city: "Oslo" }, tags: ["a"] } } }), 1],
  [evaluators.calls({ arguments: { crm_find: { id: "7" } } }), 0],
  [evaluators.calls({ arguments: { crm_find: { tags: [] } } }), 0],
  [evaluators.steps({ max: 2 }), 1],
  [evaluators.steps({ max: 1 }), 0],
  [evaluators.rules({ equals: '{"N": 1}' }), 1],
  [evaluators.rules({ equals: "n" }), 0],
  [evaluators.schema(z.object({ n: z.int() })), 1],
  [evaluators.schema({ type: "object", required: ["m"] }), 0],
])("scores an attempt (%#)", async (evaluator, score) => {
  const found = await (evaluator.evaluate ?? evaluator)(attempt);
  expect([found.score, found.pass, found.problems.length]).toEqual([score, score === 1, score === 1 ? 0 : 1]);
});

it("gives reflection each round's own calls", async () => {
  const model = scriptedModel(
    (request) => resultsOf(request)[0] ?? calling(taskOf(request).includes("must call look") ? "look" : "guess"),
  );
  const tools = ["look", "guess"].map((name) => toolOf(name, "read", () => `by ${name}`));
  const checks = [evaluators.calls({ called: "look", notCalled: "guess" }), evaluators.steps({ max: 2 })];
  const { run } = await launch(reflect(agent({ name: "a", model, tools }), { evaluators: checks }));
  expect(await run()).toMatchObject({ output: "by look", usage: { modelCalls: 4 } });
});

it.each([
  [{ contains: ["Paris", 7] }, "in PARIS", 0.5, ['It must contain "7".']],
  [{ excludes: "sorry", maxChars: 9 }, "Sorry.", 0.5, ['It must not contain "sorry".']],
  [{ matches: /^\d+$/g, minChars: 2 }, "42", 1, []],
  [{ contains: '"a":1' }, { a: 1 }, 1, []],
])("judges by the rules %o", (rules, output, score, problems) => {
  const judge = evaluators.rules(rules);
  for (const _ of [1, 2]) expect(judge({ input: "", output })).toEqual({ score, pass: score === 1, problems });
});
