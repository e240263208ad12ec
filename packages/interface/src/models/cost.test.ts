import fc from "fast-check";
import { expect, it } from "vitest";
import { calling, collect, gate, modelServer, mortal, setUp, sse, toolOf, untilAborted } from "../harness.fixture.ts";
import { scriptedModel } from "../testing.ts";
import { vendor } from "../vendors/vendors.fixture.ts";

const look = toolOf("look", "read", ({ n = 1 }) => "word".repeat(n));
const price = { inputPerMTok: 10, outputPerMTok: 100 };

// A fake's reply reads 1,000 tokens, 600 of them cached, and writes 50.
it.each([
  ["the list, with cached input at its own price", "anthropic/claude-haiku-4-5", {}, {}, 400 * 1 + 600 * 0.1 + 50 * 5],
  [
    "the runtime's prices",
    "anthropic/claude-haiku-4-5",
    {},
    { prices: { "anthropic/claude-haiku-4-5": price } },
    15_000,
  ],
  [
    "the model's own price",
    "openai/m",
    { price: { ...price, cachedInputPerMTok: 1 } },
    { prices: { "openai/m": price } },
    9_600,
  ],
  ["nothing, for a model that the list lacks", "anthropic/claude-unheard-of", {}, {}, null],
  ["nothing, for one that it has no token price for", "google/gemma-3", {}, {}, null],
  ["nothing, for a server of unknown prices", "openai-compatible/gpt-4o", {}, {}, null],
])("prices a call by %s", async (_, name, config, runtime, micros) => {
  const fake = await vendor(name, [], config);
  const run = await (await setUp([], { model: fake.model }, runtime)).start();
  const costUsd = micros && expect.closeTo(micros / 1e6, 9);
  expect((await collect(run.events())).find(({ type }) => type === "model.finished").data.usage.costUsd).toEqual(
    costUsd,
  );
  expect((await run.outcome()).usage.costUsd).toEqual(costUsd);
});

it("prices a deployment by the model that answered, with cache writes and a long prompt at their own rates", async () => {
  const usage = {
    prompt_tokens: 300_000,
    completion_tokens: 0,
    prompt_tokens_details: { cache_write_tokens: 100_000 },
  };
  const { model } = await modelServer((_, response) =>
    response.end(`${sse({ content: "ok" }, "stop")}data: ${JSON.stringify({ model: "gpt-6-sol", usage })}\n\n`),
  );
  const outcome = await (await setUp([], { model: { ...model, provider: "azure", id: "prod", apiKey: "k" } })).run();
  expect(outcome.usage.costUsd).toBeCloseTo(0.2 * 4 + 0.1 * 5);
});

it("takes a cost limit for a listed model, and refuses it if any fallback has no price", async () => {
  const [listed, unlisted] = [(await vendor("openai/gpt-6-sol")).model, (await vendor("ollama/m")).model];
  expect((await (await setUp([], { model: listed, limits: { costUsd: 1 } })).run()).status).toBe("done");
  await expect(setUp([], { model: [listed, unlisted], limits: { costUsd: 1 } })).rejects.toThrow(
    /price of "ollama\/m" is not known/,
  );
});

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

it.each([
  ["claude-haiku-4-5", 100_000, 0.105],
  ["claude-sonnet-4-5", 250_000, 0.95],
])("reserves for %s what a cache write or a long prompt would cost", async (id, tokens, costUsd) => {
  const fake = await vendor(`anthropic/${id}`, [], { contextWindow: 1_000_000 });
  const outcome = await (await setUp([], { model: fake.model, limits: { costUsd } })).run("word ".repeat(tokens));
  expect([outcome.error.code, fake.requests]).toEqual(["budget_exceeded", []]);
});

it("counts a call that closing cut off, and makes it again on resume", async () => {
  const { model } = await modelServer((_, response, count) =>
    count === 1 ? response.write(sse({ content: "word ".repeat(500) })) : response.end(sse({ content: "ok" }, "stop")),
  );
  const first = await setUp([], { model });
  const run = await first.start();
  for await (const { type } of run.events()) if (type === "text.delta") break;
  await first.runtime.close();
  const { runtime } = await setUp([], { model }, { store: first.store });
  expect(await (await runtime.resume(run.id)).outcome()).toMatchObject({
    output: "ok",
    usage: { modelCalls: 2, outputTokens: 500 },
  });
});
