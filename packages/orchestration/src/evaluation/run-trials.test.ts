import { BelayError } from "@agent/contracts";
import { describe, expect, it, vi } from "vitest";
import { fakeContext } from "../patterns/context.fixture.ts";
import { checkTrial } from "./run-trial.ts";
import { runTrials } from "./run-trials.ts";

const usage = { inputTokens: 10, outputTokens: 1, costUsd: 0.5 };
const failed = (code) => ({ status: "failed", error: { code, message: "down" } });
const paused = (kind) => ({ status: "paused", interrupts: [{ id: "i", kind, message: "Sure?" }] });
const call = (tool, nodes = []) => ({ type: "call", tool, input: {}, status: "ok", nodes });

function task(id, more = {}) {
  const basics = { id, digest: id, line: 1, input: `do ${id}`, inputText: `do ${id}`, status: "done" };
  return { ...basics, tags: [], mocks: {}, checkedTools: [], hasChecks: false, ...more };
}

/** A stored run that is done, unless `state` says otherwise. `state.nodes` are those of its tree. */
function run(runId, { nodes = [], ...state } = {}) {
  const outcome = { runId, status: "done", output: "ok", interrupts: [], usage, ...state };
  const tree = { type: "run", error: outcome.error, activeMs: 5, actions: [], nodes };
  return { info: async () => outcome, outcome: async () => outcome, explain: async () => tree };
}

/** A runner whose runs start in the state that `stateOf` gives for their id, and are done once resumed or answered. */
function runner(stateOf = () => ({}), later = {}) {
  return {
    start: vi.fn(async (_, __, { runId }) => run(runId, await stateOf(runId))),
    resume: vi.fn(async (runId) => run(runId, later)),
    answer: vi.fn(async () => run("answered", later)),
  };
}

async function evaluate(tasks, { ledger, schedule, ...parts } = {}) {
  const bench = { runner: runner(), checker: runner(), agent: "a", toolNames: () => ["refund"], ...parts };
  const report = await runTrials({ ...bench, ledger: { isResumed: false, modelVersions: {}, ...ledger } }, tasks, {
    ...{ repeats: 1, concurrency: 1, writes: { allowed: [] }, onProgress() {} },
    ...schedule,
  });
  return { ...report, ...bench, trial: report.tasks[0].trials[0] };
}

describe("the schedule", () => {
  it("gives each repeat a fixed run id, and runs no more at once than its limit", async () => {
    const held = [];
    const slow = runner(() => new Promise((resolve) => held.push(resolve)));
    const onProgress = vi.fn();
    const tasks = [task("x", { scope: "acme", data: 7 }), task("y")];
    const evaluating = evaluate(tasks, { runner: slow, schedule: { repeats: 2, concurrency: 3, onProgress } });
    expect(held).toHaveLength(3);
    held[1](failed("limit_reached"));
    await vi.waitFor(() => expect(held).toHaveLength(4));
    for (const end of held) end({});
    const report = await evaluating;
    expect(report.tasks.flatMap(({ trials }) => trials.map(({ runId, pass }) => `${runId} ${pass}`))).toEqual([
      ...["e_x_1 true", "e_x_2 false", "e_y_1 true", "e_y_2 true"],
    ]);
    expect(slow.start.mock.calls[0]).toEqual(["a", "do x", { runId: "e_x_1", scope: "acme", data: 7 }]);
    expect(report.summary).toMatchObject({ tasks: 2, trials: 4, passed: 3, costUsd: 2 });
    expect(onProgress).toHaveBeenLastCalledWith({ done: 4, failed: 1, total: 4 });
  });
});

describe("a trial", () => {
  it.each([
    ["approval", { approve: true }, { type: "approve" }],
    ["approval", { approve: false }, { type: "deny" }],
    ["question", { reply: 0 }, { type: "reply", value: 0 }],
  ])("answers an open %s as %o says", async (kind, says, answer) => {
    const report = await evaluate([task("x", says)], { runner: runner(() => paused(kind)) });
    expect(report.runner.answer.mock.calls).toEqual([["i", { ...answer, by: "eval" }]]);
    expect(report.trial.pass).toBe(true);
  });

  it("never decides an unknown outcome", async () => {
    const report = await evaluate([task("x", { approve: true })], { runner: runner(() => paused("unknown-outcome")) });
    expect(report.trial.problems).toEqual(["The run paused: Sure?"]);
  });

  it("stops answering a run that never stops asking", async () => {
    const asking = runner(() => paused("approval"), paused("approval"));
    expect((await evaluate([task("x", { approve: true })], { runner: asking })).trial.pass).toBe(false);
    expect(asking.answer).toHaveBeenCalledTimes(50);
  });

  it("fails if its reply is refused", async () => {
    const answer = () => Promise.reject(new BelayError("invalid_input", "Not a number."));
    const { trial } = await evaluate([task("x", { reply: "a" })], {
      runner: { ...runner(() => paused("question")), answer },
    });
    expect(trial.problems).toEqual(["The task's reply was refused: Not a number."]);
  });

  it("has the problems of the checks that failed", async () => {
    const output = [
      { pass: true, problems: ["a quibble"] },
      { pass: false, problems: ["dull"] },
      { pass: false, problems: [], score: 0.5 },
    ];
    const { trial, checker } = await evaluate([task("x", { hasChecks: true })], {
      checker: runner(() => ({ output })),
    });
    expect(trial.problems).toEqual(["dull", "A check failed, with a score of 0.5."]);
    const data = { task: "x", input: "do x", output: "ok", work: { calls: [], steps: 0 } };
    expect(checker.start.mock.calls).toEqual([["eval.checks", "Check e_x_1", { runId: "e_x_1-checks", data }]]);
  });

  it("shows its checks the actions of the run that they are about", async () => {
    const { ctx, names } = fakeContext();
    const data = { task: "x", input: "do x", output: "ok", work: { calls: [], steps: 1 } };
    const checksOf = (digest) => [{ evaluate: async (attempt) => ({ digest, ...attempt }) }];
    const runOf = async (id) => run(id, { actions: [id] });
    expect(await checkTrial({ ...ctx, runId: "e_x_1-checks", data }, checksOf, runOf)).toEqual([
      { digest: "x", input: "do x", output: "ok", calls: [], steps: 1, actions: ["e_x_1"] },
    ]);
    expect(names()).toEqual(["check 1"]);
  });
});

describe("an outage", () => {
  it("is not the failure that a task asks for, and is not checked", async () => {
    const tasks = [task("x", { status: "failed", hasChecks: true })];
    const { trial, warnings, checker } = await evaluate(tasks, { runner: runner(() => failed("rate_limited")) });
    expect(trial).toMatchObject({ pass: false, outage: true });
    expect(warnings).toEqual([expect.stringContaining("1 run(s) count as failed")]);
    expect(checker.start).not.toHaveBeenCalled();
  });

  it("of the judge fails the trial", async () => {
    const { trial } = await evaluate([task("x", { hasChecks: true })], {
      checker: runner(() => failed("auth_failed")),
    });
    expect(trial).toMatchObject({ pass: false, outage: true, problems: ["A check could not be made: down"] });
  });

  it.each([
    [true, "rate_limited", [["e_x_1"]]],
    [false, "rate_limited", []],
    [true, "limit_reached", []],
  ])("is retried only on resuming, and no other failure is (%s, %s)", async (isResumed, code, resumed) => {
    const report = await evaluate([task("x")], { runner: runner(() => failed(code)), ledger: { isResumed } });
    expect(report.runner.resume.mock.calls).toEqual(resumed);
    expect(report.trial.pass).toBe(resumed.length > 0);
  });
});

describe("the warnings", () => {
  it("name each check, allowed write and mock that matches nothing", async () => {
    const nodes = [call("send"), call("helper", [{ type: "run", nodes: [] }])];
    const tasks = [task("x", { checkedTools: ["ref*", "send", "refnud"], mocks: { refund: 1, send: 1, helper: 1 } })];
    const schedule = { writes: { allowed: ["*", "send", "sned"] } };
    const { warnings } = await evaluate(tasks, { runner: runner(() => ({ nodes })), schedule });
    expect(warnings).toEqual([
      expect.stringContaining('Line 1 names the tool "refnud"'),
      expect.stringContaining('--allow-writes names "sned"'),
      expect.stringContaining('The mock of "helper" on line 1'),
    ]);
  });

  it("tell of a model's version changing, during the evaluation or since the last", async () => {
    const versioned = runner((id) => ({ nodes: [{ type: "model", model: "m", modelVersion: `v${id.at(-1)}` }] }));
    const ledger = { modelVersions: { m: ["v1"] } };
    const report = await evaluate([task("x")], { runner: versioned, ledger, schedule: { repeats: 2 } });
    expect(report.modelVersions).toEqual({ m: ["v1", "v2"] });
    expect(report.warnings).toEqual([
      expect.stringContaining("m was v1, then v2"),
      expect.stringContaining("since the last evaluation"),
    ]);
  });
});
