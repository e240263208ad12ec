import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import OpenAI from "openai";
import { expect, it, onTestFinished, vi } from "vitest";
import { conversation } from "../vendors/conversation.fixture.ts";
import { rawServer } from "../vendors/vendors.fixture.ts";
import { accessTo } from "./connection.ts";
import { presets } from "./presets.ts";
import { resolveEmbedder, resolveModel } from "./resolve-model.ts";

const access = (provider, env, config = { apiKey: "k" }) =>
  accessTo({ provider, id: "m", ...config }, presets[provider], env);
const baseUrl = (...given) => access(...given).connection.baseUrl;

it.each([
  ["openai", "OPENAI_BASE_URL", () => new OpenAI({ apiKey: "k" }).responses.create({ model: "m" })],
  ["anthropic", "ANTHROPIC_BASE_URL", () => new Anthropic({ apiKey: "k" }).messages.create({ max_tokens: 1 })],
  [
    "google",
    "GOOGLE_GEMINI_BASE_URL",
    () => new GoogleGenAI({ apiKey: "k", apiVersion: "v1beta" }).models.generateContent({ model: "m", contents: "Hi" }),
  ],
])("asks %s where its own client does under %s", async (provider, variable, askClient) => {
  const gateway = await rawServer((response) => response.writeHead(400).end("{}"));
  const address = new URL("/team/a/", gateway.baseUrl).href;
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv(variable, address);
  await expect(askClient()).rejects.toMatchObject({ status: 400 });

  const env = { [variable]: address };
  expect(baseUrl(provider, env)).toContain(new URL(address).origin);
  await conversation({ provider, id: "m", apiKey: "k", stream: false }, { env }).ask("Hi");
  const [theirs, ours] = gateway.requests.map(({ url }) => url);
  expect(ours).toBe(theirs);
});

it.each([
  ["openai", { OPENAI_BASE_URL: " https://gw.test/v1\n" }, "https://gw.test/v1"],
  ["openai", { OPENAI_BASE_URL: "" }, "https://api.openai.com/v1"],
  ["openai", { OPENAI_BASE_URL: "  " }, "https://api.openai.com/v1"],
  ["anthropic", { ANTHROPIC_BASE_URL: "https://gw.test" }, "https://gw.test/v1"],
  ["anthropic", { ANTHROPIC_BASE_URL: "https://gw.test/v1/" }, "https://gw.test/v1"],
  ["anthropic", { ANTHROPIC_BASE_URL: "https://gw.test/a?team=1" }, "https://gw.test/a/v1?team=1"],
  ["anthropic", { ANTHROPIC_BASE_URL: "https://v1" }, "https://v1/v1"],
  ["google", { GOOGLE_GEMINI_BASE_URL: "https://gw.test/v1beta" }, "https://gw.test/v1beta"],
  ["google", { GOOGLE_GENAI_USE_VERTEXAI: "false" }, "https://generativelanguage.googleapis.com/v1beta"],
  ["groq", { GROQ_BASE_URL: "https://gw.test/groq" }, "https://gw.test/groq/openai/v1"],
  ["groq", { GROQ_BASE_URL: "https://api.groq.com/openai/v1" }, "https://api.groq.com/openai/v1"],
  ["openrouter", { OPENROUTER_BASE_URL: "https://gw.test/api/v1" }, "https://gw.test/api/v1"],
  ["qwen", { DASHSCOPE_COMPATIBLE_BASE_URL: "https://gw.test/q" }, "https://gw.test/q"],
  ["qwen", { DASHSCOPE_BASE_URL: "https://gw.test/compatible-mode/v1" }, "https://gw.test/compatible-mode/v1"],
  ["qwen", { DASHSCOPE_HTTP_BASE_URL: "https://gw.test/api/v1/" }, "https://gw.test/compatible-mode/v1"],
  ["zhipu", { ZAI_BASE_URL: "https://gw.test/v4" }, "https://gw.test/v4"],
  ["azure", { AZURE_OPENAI_ENDPOINT: "https://gw.test/openai/" }, "https://gw.test/openai/v1"],
  ["azure", { AZURE_OPENAI_ENDPOINT: "", AZURE_RESOURCE_NAME: "r" }, "https://r.openai.azure.com/openai/v1"],
  ["openai-compatible", { BELAY_BASE_URL: "https://gw.test/v1" }, "https://gw.test/v1"],
])("finds %s from %j", (provider, env, expected) => {
  expect(baseUrl(provider, env)).toBe(expected);
});

it.each([
  ["", "http://localhost:11434/v1"],
  ['""', "http://127.0.0.1:11434/v1"],
  ["gpu", "http://gpu:11434/v1"],
  ["gpu:1234", "http://gpu:1234/v1"],
  ["gpu:80", "http://gpu/v1"],
  [":1234", "http://127.0.0.1:1234/v1"],
  ["0.0.0.0", "http://127.0.0.1:11434/v1"],
  ["http://0.0.0.0:1234/", "http://127.0.0.1:1234/v1"],
  ["[::]:1234", "http://[::1]:1234/v1"],
  ["::1", "http://[::1]:11434/v1"],
  ["[fd00::2]", "http://[fd00::2]:11434/v1"],
  ["http://gpu", "http://gpu/v1"],
  ["https://gpu", "https://gpu/v1"],
  ["https://gpu:8443/ollama/", "https://gpu:8443/ollama/v1"],
  ["gpu/ollama", "http://gpu:11434/ollama/v1"],
  ["http://gpu:11434/v1", "http://gpu:11434/v1"],
  [" 'gpu:1234' ", "http://gpu:1234/v1"],
  ["ollama.com", "https://ollama.com/v1"],
  ["https://me:secret@gpu", "https://me:secret@gpu/v1"],
])("reads OLLAMA_HOST=%s", (OLLAMA_HOST, expected) => {
  expect(baseUrl("ollama", { OLLAMA_HOST })).toBe(expected);
});

it("prefers a model's baseUrl, and a provider of the user's own, to the variable", () => {
  const env = { OPENAI_BASE_URL: "not an address" };
  expect(baseUrl("openai", env, { apiKey: "k", baseUrl: "https://own.test/v1" })).toBe("https://own.test/v1");
  const servers = { openai: { baseUrl: "https://own.test/v1?key=own-key" } };
  expect(resolveModel("openai/m", { env, baseDir: ".", servers }).secrets).toContain("own-key");
});

it("sends no key to an address that is meant for another", () => {
  const env = { OPENAI_BASE_URL: "https://openai.test/v1", ZHIPUAI_BASE_URL: "https://zhipuai.test/v4" };
  expect(baseUrl("deepseek", env)).toBe("https://api.deepseek.com");
  expect(() => baseUrl("azure", env)).toThrow(/needs a server/);
  expect(baseUrl("zhipu", { ...env, ZAI_API_KEY: "k" }, {})).toBe("https://api.z.ai/api/paas/v4");
  const both = { ...env, ZAI_BASE_URL: "https://zai.test/v4", ZHIPUAI_API_KEY: "k" };
  expect(baseUrl("zhipu", both, {})).toBe("https://zhipuai.test/v4");
});

it.each([
  ["openai", "OPENAI_BASE_URL", "gw.test/secret"],
  ["anthropic", "ANTHROPIC_BASE_URL", "ftp://me:secret@gw.test"],
  ["azure", "AZURE_OPENAI_ENDPOINT", "secret"],
  ["ollama", "OLLAMA_HOST", "secret:99999"],
  ["ollama", "OLLAMA_HOST", "unix:///secret"],
  ["google", "GOOGLE_GENAI_USE_VERTEXAI", "True"],
  ["google", "GOOGLE_GENAI_USE_ENTERPRISE", "1"],
])("refuses %s with %s=%s, by the variable's name and not its value", (provider, variable, value) => {
  expect(() => baseUrl(provider, { [variable]: value })).toThrow(new RegExp(`^(?!.*secret).*${variable}`));
});

it("reports the credentials in a variable's address", () => {
  const { secrets } = access("anthropic", { ANTHROPIC_BASE_URL: "https://me:hunter2@gw.test?token=t-1" });
  expect(secrets).toEqual(expect.arrayContaining(["hunter2", btoa("me:hunter2"), "t-1"]));
});

it("sends embeddings to the variable's address too", async () => {
  const gateway = await rawServer((response) => response.end('{"data":[{"embedding":[1]}]}'));
  const env = { OPENAI_BASE_URL: gateway.baseUrl, OPENAI_API_KEY: "gateway-key" };
  expect(baseUrl("openai", env)).toBe(gateway.baseUrl);
  expect(await resolveEmbedder("openai/e", { env, baseDir: "." }).embedder.embed(["a"])).toEqual([[1]]);
  expect(gateway.requests).toMatchObject([{ url: "/v1/embeddings", headers: { authorization: "Bearer gateway-key" } }]);
});

it.each([404, 405])("says how to use a gateway that answers Responses with %i", async (status) => {
  const gateway = await rawServer((response) => response.writeHead(status).end());
  const env = { OPENAI_BASE_URL: gateway.baseUrl, OPENAI_API_KEY: "k" };
  expect(baseUrl("openai", env)).toBe(gateway.baseUrl);
  const { error } = await conversation("openai/m", { env }).ask("Hi");
  expect(error.message).toMatch(/OPENAI_BASE_URL.*protocol: "chat"/);
});
