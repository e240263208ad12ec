import { describe, expect, it, vi } from "vitest";
import { fakeOllama } from "../../packages/capability-llm/src/vendors/fakes/ollama.fixture.ts";
import { natives, vendor } from "../../packages/capability-llm/src/vendors/vendors.fixture.ts";
import { calling, collect, modelServer, setUp, sse } from "../../packages/interface/src/harness.fixture.ts";
import { createRuntime } from "../../packages/interface/src/index.ts";
import { assertReplay, scriptedModel } from "../../packages/interface/src/testing.ts";
import { ModelFactory } from "../../packages/interface/src/wiring/model-factory.ts";
import { eventsOf } from "../../packages/orchestration/src/harness.fixture.ts";
import { kilobyte } from "../../packages/orchestration/src/long-runs.fixture.ts";
import { echo } from "../vendors/echo.fixture.ts";

describe("compaction", () => {
  const limits = { steps: 2_000 };
  const small = { compactAtTokens: 4_000 };

  it.each(natives)(
    "gives %s a valid request after each compaction, without the reasoning that this has made invalid",
    async (name) => {
      const step = { reasoning: "Hm.", calls: [["look", { city: kilobyte(0) }]] };
      const fake = await vendor(name, Array(40).fill(step));
      const run = await (
        await setUp([], { model: fake.model, tools: [echo("look")], limits, context: { ...small, summarize: "rules" } })
      ).start();
      expect([
        (await eventsOf(run, "context.compacted")).length > 1,
        fake.refusals,
        (await run.outcome()).output,
      ]).toEqual([true, [], "Done."]);
    },
  );
});

describe("compaction", () => {
  const session = "s";

  it.each([
    [4_096, true],
    [131_072, false],
  ])("keeps within Ollama's window of %i, and the run replays", async (window, compacts) => {
    const answer = ({ tools }, count) => {
      const call = {
        index: 0,
        id: "c",
        function: { name: "look", arguments: JSON.stringify({ city: kilobyte(count) }) },
      };
      return tools && count < 70 ? { tool_calls: [call] } : { content: "Done." };
    };
    const { model, chats } = await fakeOllama({ window, answer });
    const agent = { name: "a", model, tools: [echo("look")], limits: { steps: 99 } };
    const { start, runtime } = await setUp([], agent);
    const run = await start();
    expect([(await run.outcome()).output, await eventsOf(run, "model.failed")]).toEqual(["Done.", []]);
    expect(chats.filter(({ wasCut }) => wasCut)).toEqual([]);
    expect((await eventsOf(run, "context.compacted")).length > 0).toBe(compacts);
    await assertReplay(await runtime.export((await run.outcome()).runId), { agents: [agent] });
  });

  it.each(["anthropic/claude-sonnet-5-6", "openai/gpt-6.2-sol", "qwen/qwen-plus"])(
    "gives the unlisted %s its family's window",
    async (name) => {
      const { start } = await setUp([], { model: (await vendor(name)).model, context: { keepRecent: 0 } });
      await (await start("word ".repeat(40_000), { session })).outcome();
      const run = await start("More.", { session });
      expect([await eventsOf(run, "context.compacted"), (await run.outcome()).output]).toEqual([[], "Done."]);
    },
  );

  it("does not take one server's window for that of another with the same model name", async () => {
    const message = "This model's maximum context length is 2000 tokens. However, you requested 9000 tokens.";
    const narrow = await modelServer((_, response) =>
      response.writeHead(400).end(JSON.stringify({ error: { message } })),
    );
    const wide = await modelServer((_, response) =>
      response.writeHead(200, { "content-type": "text/event-stream" }).end(sse({ content: kilobyte(1) }, "stop")),
    );
    const agents = Object.entries({ narrow, wide }).map(([name, { model }]) => ({ name, model }));
    const { runtime } = await setUp([], {}, { agents });
    expect((await (await runtime.start("narrow", "Hello.")).outcome()).error.code).toBe("context_overflow");
    for (let n = 0; n < 15; n++) await (await runtime.start("wide", "More.", { session })).outcome();
    expect(wide.requests.at(-1).body.messages).toHaveLength(29);
  });
});

describe("cost", () => {
  const price = { inputPerMTok: 10, outputPerMTok: 100 };

  // A fake's reply reads 1,000 tokens, 600 of them cached, and writes 50.
  it.each([
    [
      "the list, with cached input at its own price",
      "anthropic/claude-haiku-4-5",
      {},
      {},
      400 * 1 + 600 * 0.1 + 50 * 5,
    ],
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

  it("holds a router to a cost limit by its stated charges, and stops if it states none", async () => {
    const routed = async (charge) => {
      const { model } = await modelServer((_, response, count) => {
        const call = { index: 0, id: "c", function: { name: "look", arguments: `{"city":"${count}"}` } };
        const usage = { prompt_tokens: 9, completion_tokens: 1, ...charge };
        response.end(`${sse({ tool_calls: [call] }, "tool_calls")}data: ${JSON.stringify({ usage })}\n\n`);
      });
      const router = { ...model, provider: "openrouter", id: "openrouter/auto", apiKey: "test-key" };
      const { run, runtime } = await setUp([], { model: router, tools: [echo("look")], limits: { costUsd: 0.6 } });
      return { ...(await run()), stats: await runtime.stats() };
    };
    expect(await routed({ cost: 0.25 })).toMatchObject({
      error: { code: "budget_exceeded" },
      usage: { modelCalls: 3, costUsd: 0.75 },
      stats: { models: [{ costUsd: 0.75, unpriced: 0 }] },
    });
    expect(await routed({})).toMatchObject({
      error: { message: expect.stringMatching(/price of "openrouter.*" is not known/) },
      usage: { modelCalls: 1, costUsd: null },
    });
  });

  it("gives a local model its entry in prices", () => {
    const price = { inputPerMTok: 1, outputPerMTok: 2 };
    const factory = new ModelFactory({ prices: { "local/acme/chat": price } }, ".", () => {});
    expect([factory.make("local/acme/chat").price, factory.make("local").price.inputPerMTok]).toEqual([price, 0]);
  });

  it("takes a cost limit for a listed model, and refuses it if any fallback has no price", async () => {
    const [listed, unlisted] = [(await vendor("openai/gpt-6-sol")).model, (await vendor("ollama/m")).model];
    expect((await (await setUp([], { model: listed, limits: { costUsd: 1 } })).run()).status).toBe("done");
    await expect(setUp([], { model: [listed, unlisted], limits: { costUsd: 1 } })).rejects.toThrow(
      /price of "ollama\/m" is not known/,
    );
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
      count === 1
        ? response.write(sse({ content: "word ".repeat(500) }))
        : response.end(sse({ content: "ok" }, "stop")),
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
});

describe("fallbacks", () => {
  const named = (id, script, price) => scriptedModel(script, { id, price });
  const triedIn = async (run) =>
    (await collect(run.events()))
      .filter(({ type }) => type === "model.started")
      .map(({ data }) => data.model.split("/")[1]);

  it("falls through to another vendor on a spent quota, and journals which model answered", async () => {
    const spent = (response) => response.writeHead(429).end('{"error":{"type":"insufficient_quota"}}');
    const first = await vendor("openai/gpt-unlisted", [spent]);
    const second = await vendor("anthropic/claude-haiku-4-5", [{ calls: [["look", { city: "Oslo" }]] }]);
    const run = await (await setUp([], { model: [first.model, second.model], tools: [echo("look")] })).start();
    expect(await triedIn(run)).toEqual(["gpt-unlisted", "claude-haiku-4-5", "claude-haiku-4-5"]);
    const stored = (await collect(run.events({ follow: false }))).map(({ data }) => data);
    expect(stored).toContainEqual(expect.objectContaining({ fallback: "anthropic/claude-haiku-4-5" }));
    expect(stored).toContainEqual(expect.objectContaining({ modelVersion: "claude-haiku-4-5-1" }));
    // The refused request cost nothing, whatever its price.
    expect((await run.outcome()).usage).toMatchObject({ modelCalls: 3, costUsd: expect.closeTo(0.00142, 6) });
  });

  it("falls through at once on an outage that the server says not to retry", async () => {
    const down = await vendor("openai/m", [(response) => response.writeHead(503, { "x-should-retry": "false" }).end()]);
    expect(await triedIn(await (await setUp([], { model: [down.model, named("b", ["ok"])] })).start())).toEqual([
      "m",
      "b",
    ]);
  });
});

describe("routing", () => {
  const saysItsId = ({ id }) =>
    scriptedModel(
      ({ messages }) =>
        id === "bad" ? new Error("retired") : messages.at(-1).content[0].text === "pay" ? calling("pay") : id,
      { id },
    );
  const _providers = { test: saysItsId };

  it("keeps apart models that differ only in their key, and keeps those keys out of the journal", async () => {
    const fake = await vendor(
      "openai/gpt-6-sol",
      Array(2).fill((response, { headers }) => response.writeHead(401).end(`No ${headers.authorization}`)),
    );
    const { run, store } = await setUp([], {
      model: ({ scope }) => ({ ...fake.model, apiKey: `key-of-${scope}-123` }),
    });
    const outcomes = await Promise.all(["ann", "bo"].map((scope) => run("hi", { scope, session: scope })));
    expect(fake.requests.map(({ headers }) => headers.authorization).sort()).toEqual([
      "Bearer key-of-ann-123",
      "Bearer key-of-bo-123",
    ]);
    expect(JSON.stringify([outcomes, await store.read("ann", 0)])).toMatch(/^(?!.*key-of).*No Bearer \[redacted\]/);
  });

  it("reaches a registered server by its name, protocol and key variable", async () => {
    const fake = await vendor("anthropic/m");
    const providers = {
      acme: { protocol: "anthropic", baseUrl: fake.baseUrl, keyVariable: "ACME_KEY", headers: { "x-team": "shop" } },
    };
    await expect(createRuntime({ agents: [{ name: "a", model: "acme/big" }], providers })).rejects.toThrow(
      /Set ACME_KEY/,
    );
    vi.stubEnv("ACME_KEY", "acme-key");
    const { run } = await setUp([], { model: "acme/big" }, { providers });
    vi.unstubAllEnvs();
    expect((await run()).output).toBe("Done.");
    expect(fake.requests[0]).toMatchObject({
      headers: { "x-api-key": "acme-key", "x-team": "shop" },
      body: { model: "big" },
    });
  });

  it("journals no address that may hold a token, and no header that a provider throws", async () => {
    const fake = await vendor("openai/m");
    const leaky = ({ headers }) => JSON.parse(headers.authorization);
    const choices = [
      { provider: "openai-compatible", id: "m", baseUrl: `${fake.baseUrl}/t0ken1234567` },
      { provider: "leaky", id: "m", headers: { authorization: "t0ken-abc" } },
    ];
    const { run, store } = await setUp([], { model: () => choices.shift() }, { providers: { leaky } });
    for (const _ of [1, 2]) await run("hi", { session: "s" });
    expect((await store.read("s", 0)).join()).toMatch(/^(?!.*t0ken).*routing_failed/);
  });
});
