import { describe, expect, it, vi } from "vitest";
import { fakeClock, pass, toolOf, untilAborted } from "../../packages/interface/src/harness.fixture.ts";
import { evaluators, flow, reflect } from "../../packages/interface/src/index.ts";
import { launch, saying, taskOf, using } from "../../packages/interface/src/team.fixture.ts";
import { scriptedModel } from "../../packages/interface/src/testing.ts";

const drafting = (...drafts) =>
  saying("w", (_, more) => drafts.shift() ?? untilAborted(more.signal), { retry: { attempts: 1 } });
/** The output is its own score. */
const byValue = ({ output }) => ({ score: Number(output), pass: Number(output) >= 1, problems: [`only ${output}`] });
const never = () => ({ score: 0, pass: false, problems: ["no"] });

describe("reflection", () => {
  it.each([
    ["on a pass", ["0.2", "1"], {}, "1"],
    ["at three rounds, with the best and not the last", ["0.2", "0.7", "0.4"], {}, "0.7"],
    ["at maxRounds", ["0.1", "0.2", "0.3", "0.4"], { maxRounds: 4 }, "0.4"],
    ["after two rounds with no gain", ["0.3", "0.1", "0.5", "0.50", "0.4"], { maxRounds: 9 }, "0.5"],
    ["when a later round fails", ["0.3", new Error("down")], {}, "0.3"],
  ])("stops %s", async (_, drafts, options, best) => {
    const { output, usage } = await reflect(drafting(...drafts), { evaluators: [byValue], ...options }).run("go");
    expect([output, usage.modelCalls]).toEqual([best, drafts.length]);
  });

  it("stops a round that outlasts its time budget", async () => {
    fakeClock();
    const { start } = await launch(reflect(drafting("0.3"), { evaluators: [byValue], timeBudgetMs: 5_000 }));
    const run = await start();
    await pass(0);
    await pass(5_000);
    expect(await run.outcome()).toMatchObject({ output: "0.3", usage: { modelCalls: 2 } });
  });

  it("keeps a later round to its agent's own time limit, under a larger budget", async () => {
    fakeClock();
    const writer = { ...drafting("0.3"), limits: { durationMs: 5_000 } };
    const { start } = await launch(reflect(writer, { evaluators: [byValue], timeBudgetMs: 60_000 }));
    const run = await start();
    await pass(0);
    await pass(5_000);
    expect(await run.outcome()).toMatchObject({ output: "0.3", usage: { modelCalls: 2 } });
  });

  it("fails if its first round does", async () => {
    await expect(reflect(drafting(new Error("down")), { evaluators: [byValue] }).run("go")).rejects.toThrow(/down/);
  });

  it("asks its evaluators in order, and tells the next round each problem with an instruction", async () => {
    const [writer, seen] = [drafting("first", "second"), []];
    const judge = (name, pass) => (attempt) => {
      seen.push([name, attempt.input, attempt.output]);
      return { score: 0, pass, problems: [`${name} objects`] };
    };
    const improver = ({ problems }) => problems.map((problem) => ({ problem, instruction: "Try harder." }));
    await reflect(writer, { evaluators: [judge("a", true), judge("b", false)], improver, maxRounds: 2 }).run("Write.");
    expect(seen.slice(0, 2)).toEqual([
      ["a", "Write.", "first"],
      ["b", "Write.", "first"],
    ]);
    const task = taskOf(writer.model.requests[1]);
    expect(task).toMatch(/^Write\..*first.*Problem: b objects\nInstruction: Try harder\./s);
    expect(task).not.toContain("a objects");
  });

  it("counts a model judge against its own limits", async () => {
    const model = scriptedModel(['{"problems":["dull"],"score":7}', '{"problems":[],"score":8}']);
    const judged = reflect(drafting("a", "b"), { evaluators: [evaluators.rubric({ model, rubric: "Be bold." })] });
    expect(await judged.run("go")).toMatchObject({ output: "b", usage: { modelCalls: 4 } });
    expect(JSON.stringify(model.requests[0])).toContain("Be bold.");
  });

  it("fails, resumably, on an evaluator that returns something else", async () => {
    const evaluator = vi.fn().mockReturnValueOnce(true).mockImplementation(byValue);
    const { run, resume } = await launch(reflect(drafting("1"), { evaluators: [evaluator] }));
    const failed = await run();
    expect(failed.error.message).toMatch(/What the evaluator returned/);
    expect(await resume(failed)).toMatchObject({ output: "1", usage: { modelCalls: 1 } });
  });
});

describe("a later round", () => {
  function paying(amounts, options = {}, more = {}) {
    const paid = [];
    const pay = toolOf("pay", "write", ({ n }) => `receipt ${paid.push(n)}`, more);
    const payer = using("payer", pay, () => ({ n: amounts.shift() }));
    return { paid, payer, looped: reflect(payer, { evaluators: [never], maxRounds: amounts.length, ...options }) };
  }

  it("reuses a matching write's result, and needs no second approval", async () => {
    const { paid, payer, looped } = paying([5, 5, 5], {}, { needsApproval: true });
    const { run, approve } = await launch(looped);
    expect(await approve(await run())).toMatchObject({ status: "done" });
    expect(paid).toEqual([5]);
    expect(JSON.stringify(payer.model.requests.at(-1).messages.at(-1))).toContain("receipt 1");
  });

  it("asks before a different one, and says what was done before", async () => {
    const { paid, looped } = paying([5, 6]);
    const { run, approve } = await launch(looped);
    const paused = await run();
    expect(paused.interrupts).toMatchObject([{ input: { n: 6 }, message: expect.stringContaining('pay {"n":5}') }]);
    expect(paid).toEqual([5]);
    await approve(paused);
    expect(paid).toEqual([5, 6]);
  });

  it("simply runs a tool that is repeatable", async () => {
    const { paid, looped } = paying([5, 5, 6], { repeatable: ["pay"] });
    await looped.run("go");
    expect(paid).toEqual([5, 5, 6]);
  });

  it("does not take another run's writes for its own", async () => {
    const pay = vi.fn(() => "paid");
    const { run } = await launch(reflect(using("payer", toolOf("pay", "write", pay)), { evaluators: [never] }));
    for (const _ of [1, 2]) await run("go", { session: "s" });
    expect(pay).toHaveBeenCalledTimes(2);
  });

  it("reuses a flow's step too", async () => {
    const send = vi.fn(() => "sent");
    await reflect(flow({ name: "f", run: (_, ctx) => ctx.step("send", send) }), { evaluators: [never] }).run("go");
    expect(send).toHaveBeenCalledOnce();
  });

  it("does not repeat a write that may have happened without a decision", async () => {
    const pay = vi.fn(() => Promise.reject(new Error("socket closed")));
    const paused = await (
      await launch(reflect(using("payer", toolOf("pay", "write", pay)), { evaluators: [never] }))
    ).run();
    expect(paused.interrupts).toMatchObject([{ kind: "unknown-outcome" }]);
    expect(pay).toHaveBeenCalledOnce();
  });
});
