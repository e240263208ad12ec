import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createAnthropic as version2 } from "ai-sdk-anthropic-v2";
import { createAnthropic as version3 } from "ai-sdk-anthropic-v3";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import * as z from "zod";
import { fromAiSdk } from "../ai-sdk/ai-sdk-model.ts";
import { loadPriceList } from "../pricing/price-list.ts";
import { conversation, outputOf, toolSpec, user } from "./conversation.fixture.ts";
import { framed, used } from "./fakes/server.fixture.ts";
import { awkwardMessages, image, pdf, vendor } from "./vendors.fixture.ts";

const oslo = ["maps.weather", { city: "Oslo" }];
const idleTimeoutMs = 30_000;
const tools = [toolSpec("maps.weather")];

describe.each([
  ["AI SDK 5", "anthropic/claude-haiku-4-5", version2],
  ["AI SDK 6", "anthropic/claude-haiku-4-5", version3],
  ["AI SDK 7", "anthropic/claude-haiku-4-5", createAnthropic],
  ["AI SDK 7", "google/gemini-3.8-flash", createGoogleGenerativeAI],
])("a model of %s for %s", (_, name, create) => {
  async function serve(steps) {
    const fake = await vendor(name, steps, { lenient: true });
    const inner = create({ baseURL: fake.baseUrl, apiKey: "test-key" })(fake.model.id);
    return { fake, model: fromAiSdk(inner, { idleTimeoutMs }) };
  }

  it("streams, calls tools, gets its signatures back and has a price", async () => {
    const { fake, model } = await serve([{ reasoning: "Hm.", calls: [oslo, oslo] }, "Mild in Oslo."]);
    const { tariff } = (await loadPriceList())(model.priceListId, model.id);
    const [first, second] = await conversation(model, { instructions: "Help.", tools, tariff }).askUntilAnswered("go");
    expect([fake.refusals, second.text, second.deltas.length > 1]).toEqual([[], "Mild in Oslo.", true]);
    const usage = { inputTokens: used.input, outputTokens: used.output };
    expect([first, second]).toMatchObject([{ calls: [oslo, oslo], usage }, { usage }]);
    expect(second.usage.costUsd).toBeGreaterThan(0);
    expect(JSON.stringify(fake.sent())).toMatch(
      name.startsWith("google") ? /"thoughtSignature":"(?!skip)/ : /"signature".*cache_control/,
    );
  });

  it("takes images, PDFs and another model's history", async () => {
    const { fake, model } = await serve();
    const { status } = await conversation(model, { tools, history: awkwardMessages() }).ask();
    expect([fake.refusals, status]).toEqual([[], "success"]);
    for (const { data } of [image, pdf]) expect(JSON.stringify(fake.sent())).toContain(data);
  });

  it("has its failures classified", async () => {
    const refuse = (status, error) => (response) =>
      response.writeHead(status, { "retry-after-ms": "1" }).end(JSON.stringify({ type: "error", error }));
    const opening = name.startsWith("google")
      ? { candidates: [{ content: { parts: [{ functionCall: { name: "maps.weather", args: { city: "Oslo" } } }] } }] }
      : { type: "message_start", message: { usage: { input_tokens: 1 } } };
    const { model } = await serve([
      refuse(429, { type: "rate_limit_error", message: "Slow down." }),
      (response) => response.end(framed([opening])),
      (response) => response.write(framed([opening]), () => vi.advanceTimersByTime(idleTimeoutMs)),
      (response) => response.write(framed([opening]), () => response.destroy()),
      refuse(401, { type: "authentication_error", message: "Bad key." }),
    ]);
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const { ask } = conversation(model, { tools, history: [user("go")] });
    const errors = [];
    while (errors.length < 5) errors.push((await ask()).error);
    expect(errors.map((error) => error.class)).toEqual([...Array(4).fill("transient"), "fatal"]);
    expect(errors.map(({ code }) => code)).toEqual([
      "rate_limited",
      expect.stringMatching(/reply_cut|model_error/),
      "idle_timeout",
      "connection_failed",
      "auth_failed",
    ]);
  });
});

it("gives a wrapped model the output schema and its provider's options", async () => {
  const fake = await vendor("google/gemini-3.8-flash", ['{"high":3}']);
  const model = createGoogleGenerativeAI({ baseURL: fake.baseUrl, apiKey: "test-key" })(fake.model.id);
  const settings = { extraParams: { google: { thinkingConfig: { thinkingLevel: "low" } } } };
  const output = outputOf(z.object({ high: z.number() }));
  expect((await conversation(fromAiSdk(model), { settings, output }).ask("go")).value).toEqual({ high: 3 });
  expect(fake.sent().generationConfig).toMatchObject({
    responseMimeType: "application/json",
    thinkingConfig: { thinkingLevel: "low" },
  });
});

it("refuses what is not a language model of a known version", () => {
  expect(() => fromAiSdk(createAnthropic({ apiKey: "k" }))).toThrow(/not a language model of the AI SDK/);
  expect(() => fromAiSdk({ specificationVersion: "v1", doStream() {} })).toThrow(/AI SDK 5, 6 or 7/);
});
