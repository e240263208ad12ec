import { expect, it, vi } from "vitest";
import { fakeContext, giving } from "./context.fixture.ts";
import { plainAdvice, runReflection } from "./reflect.ts";

/** The output is its own score. */
const byValue = {
  evaluate: async ({ output }) => ({ score: output, pass: output >= 1, problems: [`only ${output}`] }),
};
const reflection = { agent: "w", checks: [byValue], maxRounds: 3, improver: plainAdvice, repeatable: [] };
const rounds = (steps) => steps.filter(({ method }) => method === "round");

it.each([
  ["on a pass", [0.2, 1], {}, 1],
  ["at maxRounds, with the best and not the last", [0.2, 0.7, 0.4], {}, 0.7],
  ["after two rounds in a row with no gain", [0.3, 0.1, 0.5, 0.5, 0.4], { maxRounds: 9 }, 0.5],
  ["when a later round fails", [0.3, new Error("down")], {}, 0.3],
])("stops %s", async (_, drafts, options, best) => {
  const { ctx, steps } = fakeContext({ w: giving(...drafts) });
  expect(await runReflection(ctx, { ...reflection, ...options })).toBe(best);
  expect(rounds(steps)).toHaveLength(drafts.length);
});

it("fails if its first round does", async () => {
  await expect(runReflection(fakeContext({ w: giving(new Error("down")) }).ctx, reflection)).rejects.toThrow("down");
});

it("limits each round but the first to the time that is left, and starts none once it is spent", async () => {
  const { ctx, steps, clock } = fakeContext({
    w() {
      clock.ms += 3_000;
      return clock.ms / 100_000;
    },
  });
  expect(await runReflection(ctx, { ...reflection, maxRounds: 9, timeBudgetMs: 5_000 })).toBe(0.06);
  expect(rounds(steps).map(({ limits }) => limits)).toEqual([undefined, { durationMs: 2_000 }]);
});

it("makes its checks in order, and tells the next round the problems of those that failed", async () => {
  const passing = { evaluate: async () => ({ score: 1, pass: true, problems: ["a quibble"] }), timeoutMs: 7 };
  const judge = giving({ score: 7, problems: ["dull"] }, { score: 8, problems: [] });
  const { ctx, steps, names } = fakeContext({ w: giving("first", "second"), judge }, { input: "Write." });
  const checks = [passing, { judge: { name: "judge" }, passAt: 0.8 }];
  expect(await runReflection(ctx, { ...reflection, checks, repeatable: ["edit"] })).toBe("second");
  expect(names()).toEqual([
    ...["round 1", "round 1 check 1", "round 1 check 2", "round 1 advice"],
    ...["round 2", "round 2 check 1", "round 2 check 2"],
  ]);
  expect(steps[1].timeoutMs).toBe(7);
  expect(steps[2].value).toBe("The request:\nWrite.\n\nThe answer to judge:\nfirst\n\nNow give your verdict.");
  expect(steps[4]).toMatchObject({
    repeatable: ["edit"],
    note: "An earlier answer to this was:\nfirst\n\nIt was checked, and fell short.\n\nProblem: dull\nInstruction: Fix this, and keep what is right.\n\nGive a whole new answer.",
  });
});

it("shows a check the calls of its own round, without a flow's steps, and on a copy", async () => {
  const call = (tool, more) => ({ type: "call", tool, input: {}, status: "ok", first: 1, nodes: [], ...more });
  const step = { type: "step", first: 1, nodes: [{ type: "model", finish: "stop" }, call("look")] };
  const child = { type: "run", first: 1, actions: [{ tool: "pay" }], nodes: [step] };
  const tree = { nodes: [call("round 0", { nodes: [call("other")] }), call("round 1", { step: 1, nodes: [child] })] };
  const evaluate = vi.fn(async ({ output }) => ({ score: output.push("edited"), pass: true, problems: [] }));
  const { ctx } = fakeContext({ w: giving(["draft"]) }, { tree });
  expect(await runReflection(ctx, { ...reflection, checks: [{ evaluate }] })).toEqual(["draft"]);
  expect(evaluate.mock.calls[0][0]).toMatchObject({ calls: [{ tool: "look" }], steps: 1, actions: [{ tool: "pay" }] });
});
