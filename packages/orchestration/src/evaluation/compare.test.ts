import { expect, it } from "vitest";
import { compared } from "./compare.ts";
import { summaryOf } from "./report.ts";

const usage = { inputTokens: 10, outputTokens: 1, costUsd: 0.5 };

/** Each text is a task, and each of its letters a run that passed (y) or failed (n). */
function report(results, version = "v1") {
  const tasks = results.map((runs, id) => ({
    id: String(id),
    trials: [...runs].map((one) => ({ pass: one === "y", steps: 2, usage })),
  }));
  return { tasks, warnings: [], modelVersions: { m: [version] }, summary: summaryOf(tasks) };
}

it.each([
  ["yyyyyyyynn", 0.4902, 0.9433],
  ["nnnnnnnnnn", 0, 0.2775],
  ["yyyyyyyyyy", 0.7225, 1],
])("gives the Wilson interval of %s, which repeats do not narrow", (runs, low, high) => {
  for (const repeats of [1, 5]) {
    const { interval } = report([...runs].map((one) => one.repeat(repeats))).summary;
    expect(interval).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)]);
  }
});

it("finds a regression beyond the tolerance, on the tasks that both have", () => {
  const [before, now] = [report([..."yyyyyyyyyn"]), report([..."nnnnnnnnnyyyy"], "v2")];
  const { comparison, warnings } = compared(now, before, "old", 0);
  expect(comparison).toMatchObject({
    shared: 10,
    improved: ["9"],
    isRegression: true,
    p: expect.closeTo(22 / 1024, 10),
  });
  expect(warnings).toEqual([
    expect.stringContaining("m was v1, and is now v2"),
    expect.stringContaining("3 new task(s)"),
  ]);
  expect([0.79, 0.8].map((tolerance) => compared(now, before, "old", tolerance).comparison.isRegression)).toEqual([
    true,
    false,
  ]);
  expect(compared(before, before, "old", 0).comparison).toMatchObject({ isRegression: false, p: 1 });
});

it("does not let a baseline's outage hide a regression", () => {
  const before = report([..."yn"]);
  before.tasks[1].trials[0].outage = true;
  const { comparison, warnings } = compared(report([..."ny"]), before, "old", 0);
  expect(comparison).toMatchObject({ shared: 1, improved: [], isRegression: true });
  expect(warnings).toEqual([expect.stringContaining("1 task(s) are not compared")]);
});
