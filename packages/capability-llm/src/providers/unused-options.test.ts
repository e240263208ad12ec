// No option or setting is dropped in silence: it works, or is refused, or the user is warned.
import { createAnthropic } from "@ai-sdk/anthropic";
import { describe, expect, it } from "vitest";
import { fromAiSdk } from "../ai-sdk/ai-sdk-model.ts";
import { conversation } from "../vendors/conversation.fixture.ts";
import { everyVendor, rawServer, vendor } from "../vendors/vendors.fixture.ts";
import { watchWarnings } from "../warnings.fixture.ts";
import { resolveEmbedder, resolveModel } from "./resolve-model.ts";

const resolver = { env: {}, baseDir: "." };

describe("settings", () => {
  it.each(everyVendor)("reach %s, or else it warns once", async (name) => {
    const warnings = watchWarnings();
    const fake = await vendor(name, [], { lenient: true });
    const settings = { temperature: 0.125, maxOutputTokens: 7, extraParams: { own: "value" } };
    const { ask } = conversation(fake.model, { settings });
    await ask("One.");
    await ask("Two.");
    const sent = JSON.stringify(fake.sent());
    const count = (setting) => warnings.filter((one) => one.includes(`settings.${setting}`)).length;
    expect(sent).toContain('"own":"value"');
    expect(count("temperature")).toBe(sent.includes('"temperature":0.125') ? 0 : 1);
    expect(count("maxOutputTokens")).toBe(/okens":7\b/.test(sent) ? 0 : 1);
  });

  it.each([
    ["openai-compatible/m", { n: 2 }],
    ["openai-compatible/m", { tools: { type: "web_search" } }],
    ["openai/gpt-6-sol", { input: "More." }],
    ["anthropic/claude-opus-5-5", { messages: "More." }],
  ])("that %s could not use are refused: %j", async (name, extraParams) => {
    const fake = await vendor(name);
    const { error } = await conversation(fake.model, { settings: { extraParams } }).ask("Hi");
    expect([error.code, fake.requests]).toEqual(["invalid_config", []]);
    expect(error.message).toContain(`extraParams.${Object.keys(extraParams)[0]}`);
  });

  it("that an AI SDK model leaves out are warned of", async () => {
    const warnings = watchWarnings();
    const { baseUrl } = await vendor("anthropic/claude-opus-5-5");
    const model = fromAiSdk(createAnthropic({ baseURL: baseUrl, apiKey: "test-key" })("claude-opus-5-5"));
    const settings = { temperature: 0.5, extraParams: { top_k: 3, anthropic: {} } };
    expect((await conversation(model, { settings }).ask("Hi")).text).toBe("Done.");
    expect(warnings).toEqual([expect.stringMatching(/extraParams\.top_k/), expect.stringMatching(/temperature/)]);
  });
});

describe("options", () => {
  it.each([
    { baseUrl: "http://gpu.test/v1" },
    { apiKey: "k" },
    { headers: { a: "b" } },
    { protocol: "chat" },
    { structuredOutput: "none" },
  ])("of a server are refused for a local model or embedder: %j", (option) => {
    const config = { provider: "local", id: "default", ...option };
    const refusal = new RegExp(`cannot use "${Object.keys(option)[0]}"`);
    expect(() => resolveModel(config, resolver)).toThrow(refusal);
    expect(() => resolveEmbedder(config, resolver)).toThrow(refusal);
  });

  it.each([
    { stream: false },
    { cache: false },
    { contextWindow: 512 },
    { parser: "react" },
    { structuredOutput: "json" },
    { price: { inputPerMTok: 1, outputPerMTok: 1 } },
  ])("of a chat model are refused for an embedder: %j", (option) => {
    const config = { provider: "vllm", id: "e", ...option };
    expect(() => resolveEmbedder(config, resolver)).toThrow(`cannot use "${Object.keys(option)[0]}"`);
  });

  it("bound an embedder's request by timeoutMs", async () => {
    const { model } = await rawServer(() => {});
    const { embedder } = resolveEmbedder({ ...model, timeoutMs: 1 }, resolver);
    await expect(embedder.embed(["a"])).rejects.toMatchObject({ code: "timeout", class: "transient" });
  });

  it.each([{ temperature: 0 }, { baseUrl: "http://gpu.test" }, { contextWindow: -1 }])(
    "that fromAiSdk does not have are refused: %j",
    (options) => {
      const model = { specificationVersion: "v3", provider: "p", modelId: "m", doStream() {} };
      expect(() => fromAiSdk(model, options)).toThrow(Object.keys(options)[0]);
    },
  );

  it("may replace the content type", async () => {
    const type = "application/json; charset=utf-8";
    const fake = await vendor("openai-compatible/m", [], { headers: { "Content-Type": type } });
    await conversation(fake.model).ask("Hi");
    expect(fake.requests[0].headers["content-type"]).toBe(type);
  });

  it("warn of a login in the address that the key displaces, without showing it", () => {
    const warnings = watchWarnings();
    const config = { provider: "vllm", id: "m", baseUrl: "http://me:secret@gpu.test/v1" };
    resolveModel(config, resolver);
    resolveModel({ ...config, apiKey: "k" }, resolver);
    expect(warnings).toEqual([expect.stringMatching(/^(?!.*secret).*login/)]);
  });
});
