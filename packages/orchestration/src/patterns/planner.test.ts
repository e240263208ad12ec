import { expect, it } from "vitest";
import { fakeContext, giving } from "./context.fixture.ts";
import { planFault, runPlanner } from "./planner.ts";

const subtask = (id, worker, ...dependsOn) => ({ id, worker, task: `do ${id}`, dependsOn });
const plan = (...subtasks) => ({ subtasks: subtasks.map((one) => subtask(...one)) });
const planning = { planAgent: "plan", answerAgent: "answer", workers: ["w", "broken"], maxReplans: 2, repeatable: [] };
const workers = { w: (task) => `did ${task[3]}`, broken: giving(new Error("down")), answer: giving("all done") };

it("starts each subtask once those that it depends on have ended, and gives it only their results", async () => {
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const w = async (task) => {
    if (task[3] === "c") release();
    if (task[3] === "a") await held;
    return `did ${task[3]}`;
  };
  const subtasks = plan(["d", "w", "a", "c"], ["a", "w"], ["b", "w"], ["c", "w", "b"]);
  const { ctx, steps, names } = fakeContext({ ...workers, w, plan: giving(subtasks) });
  expect(await runPlanner(ctx, { ...planning, repeatable: ["edit"] })).toBe("all done");
  expect(names()).toEqual(["plan 1", "plan 1 a", "plan 1 b", "plan 1 c", "plan 1 d", "answer"]);
  expect(steps[0].note).toBe("The workers:\n- w\n- broken");
  expect(steps[4]).toMatchObject({
    task: "do d\n\nResults to build on:\n[a, by w] do a\ndid a\n\n[c, by w] do c\ndid c",
    ...{ number: 1, repeatable: ["edit"], buildsOn: true },
  });
  expect(steps[5].note).toMatch(/^The results:\n\[d, by w\] do d\ndid d\n\n\[a, by w\]/);
});

it("plans again after a failure, and repeats nothing that was done", async () => {
  const plans = giving(plan(["a", "w"], ["b", "broken"], ["c", "w", "b"]), plan(["a", "w"], ["e", "w"]));
  const { ctx, steps, names } = fakeContext({ ...workers, plan: plans });
  await runPlanner(ctx, planning);
  expect(names()).toEqual(["plan 1", "plan 1 a", "plan 1 b", "plan 2", "plan 2 e", "answer"]);
  expect(steps[3].note.split("\n\n")).toEqual([
    "The workers:\n- w\n- broken",
    "Done so far:\n[a, by w] do a\ndid a",
    "These failed:\n[b, by broken] do b\ndown",
    "[c, by w] do c\nIt did not run, because b failed.",
    "Write a new plan for what is left. Its subtasks are all given the results above, so do not repeat those or name them in dependsOn.",
  ]);
  expect(steps[4]).toMatchObject({ number: 2, task: "do e\n\nResults to build on:\n[a, by w] do a\ndid a" });
  expect(steps[5].note).toBe("The results:\n[a, by w] do a\ndid a\n\n[e, by w] do e\ndid e");
});

it.each([0, 2])("gives up after %i new plans", async (maxReplans) => {
  const { ctx, steps } = fakeContext({ ...workers, plan: giving(plan(["a", "broken"])) });
  await expect(runPlanner(ctx, { ...planning, maxReplans })).rejects.toMatchObject({ code: "plan_failed" });
  expect(steps.filter(({ agent }) => agent === "plan")).toHaveLength(maxReplans + 1);
});

it.each([
  ["these subtasks depend on each other in a cycle: a → b → a", [subtask("a", "w", "b"), subtask("b", "w", "a")]],
  ['"a" depends on "z", which is not in this plan', [subtask("a", "w", "z")]],
  ['two subtasks have the id "a"', [subtask("a", "w"), subtask("a", "w")]],
  ["each id must be a short, plain name", [subtask("a\n", "w")]],
  [undefined, [subtask("a", "w"), subtask("b", "w", "a"), subtask("c", "w", "a", "b")]],
])("finds in a plan the fault: %s", (fault, subtasks) => {
  expect(planFault(subtasks)).toBe(fault);
});
