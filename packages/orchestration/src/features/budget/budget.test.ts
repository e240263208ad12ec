import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { calling, clock, gate, mortal, scriptedModel, setUp, toolOf, untilAborted } from "../../harness.fixture.ts";

const look = toolOf("look", "read", () => "seen");
const usage = { inputTokens: 100, outputTokens: 10 };

describe("limits", () => {
  it.each([
    ["steps", 2],
    ["modelCalls", 2],
    ["tokens", 250],
    ["costUsd", 0.3],
  ])("on %s stop the run, and resume can raise them", async (name, limit) => {
    const step = { ...calling("look"), usage };
    const price = { inputPerMTok: 1000, outputPerMTok: 2000 };
    const { run, runtime } = await setUp([step, step, "ok"], { tools: [look], price, limits: { [name]: limit } });
    const { runId, ...failed } = await run();
    expect(failed).toMatchObject({ error: { code: "budget_exceeded" }, usage: { modelCalls: 2, costUsd: 0.24 } });
    expect((await (await runtime.resume(runId)).outcome()).status).toBe("failed");
    const raised = await (await runtime.resume(runId, { limits: { [name]: limit * 2 } })).outcome();
    expect(raised).toMatchObject({ output: "ok", usage: { modelCalls: 3, toolCalls: 2 } });
  });

  it("on time abort the model", async () => {
    const { run } = await setUp([(_, { signal }) => untilAborted(signal)]);
    expect((await run("go", { limits: { durationMs: 30 } })).error.message).toMatch(/durationMs=30/);
  });

  it("on time leave out a pause", async () => {
    const tools = [toolOf("pay", "write", () => gate().opened, { timeoutMs: 1 })];
    const { run, runtime } = await setUp([calling("pay"), "ok"], { tools, limits: { durationMs: 60_000 } });
    const { interrupts } = await run();
    clock().jump(86_400_000);
    expect((await (await runtime.answer(interrupts[0].id, { type: "happened" })).outcome()).status).toBe("done");
  });

  it("on cost need a price", async () => {
    await expect(setUp([], { limits: { costUsd: 1 } })).rejects.toMatchObject({ code: "invalid_config" });
    await expect((await setUp([])).start("go", { limits: { costUsd: 1 } })).rejects.toThrow(/price .* is not known/);
  });
});

describe("cost and tokens", () => {
  const look = toolOf("look", "read", ({ n = 1 }) => "word".repeat(n));
  const price = { inputPerMTok: 10, outputPerMTok: 100 };

  it.each([{ tokens: 3_000 }, { costUsd: 0.03 }])(
    "keeps to %j by estimates when a server reports no usage, and calls the cost unknown",
    async (limits) => {
      const { run } = await setUp(() => calling(["look", 500]), { price, tools: [look], limits });
      expect(await run()).toMatchObject({
        error: { code: "budget_exceeded" },
        usage: { modelCalls: 3, inputTokens: 0, costUsd: null },
      });
    },
  );

  it("does not start a call whose input would pass the limit", async () => {
    const { run, model } = await setUp([calling(["look", 5_000])], { tools: [look], limits: { tokens: 1_000 } });
    expect((await run()).error.message).toMatch(/next model call would pass the run's limit \(tokens=1000\)/);
    expect(model.requests).toHaveLength(1);
  });

  it("passes a token limit by no more than one reply, whatever the sizes", async () => {
    const step = fc.record({ result: fc.integer({ min: 1, max: 2_000 }), output: fc.integer({ min: 1, max: 300 }) });
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 1, maxLength: 5 }),
      fc.integer({ min: 1, max: 20_000 }),
      async (steps, tokens) => {
        let count = 0;
        const script = ({ messages }) => {
          const { result, output } = steps[count++ % steps.length];
          const inputTokens = messages
            .flatMap(({ content }) => content)
            .reduce((sum, part) => sum + (part.content?.[0].text.length ?? 4) / 4, 0);
          return { ...calling(["look", result]), usage: { inputTokens, outputTokens: output } };
        };
        const { error, usage } = await (await setUp(script, { tools: [look], limits: { tokens, steps: 1_000 } })).run();
        expect(error.code).toBe("budget_exceeded");
        expect(usage.inputTokens + usage.outputTokens).toBeLessThanOrEqual(
          tokens + Math.max(...steps.map(({ output }) => output)),
        );
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 60 });
  });

  it("leaves spent what was reserved for a call that a crash lost", async () => {
    const input = "word".repeat(600);
    const { store } = await setUp([]);
    const life = mortal(store, (_, batch) =>
      batch.events.some((text) => text.includes("model.replied")) ? "before" : undefined,
    );
    const first = await setUp(["ok"], { limits: { tokens: 1_000 } }, { store: life.store });
    await first.run(input, { runId: "r" }).catch(() => {});
    const { runtime, model } = await setUp([], { limits: { tokens: 1_000 } }, { store });
    expect([(await (await runtime.resume("r")).outcome()).error.code, model.requests]).toEqual(["budget_exceeded", []]);
  });

  it("counts what a user's own model reported before it was aborted", async () => {
    const begun = gate();
    const generate = (_, { signal, onUsage }) => {
      onUsage({ inputTokens: 70, outputTokens: 3 });
      begun.open();
      return untilAborted(signal);
    };
    const { start, runtime } = await setUp([], { model: { ...scriptedModel([], { price }), generate } });
    const run = await start();
    await begun.opened;
    expect((await (await runtime.cancel(run.id)).outcome()).usage).toMatchObject({
      inputTokens: 70,
      outputTokens: 3,
      costUsd: 0.001,
    });
  });
});
