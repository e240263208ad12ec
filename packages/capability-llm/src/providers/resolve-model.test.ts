import { expect, it } from "vitest";
import { resolveModel } from "./resolve-model.ts";

it.each([
  [{}, "local/default"],
  [{ OPENAI_API_KEY: " ", DEEPSEEK_API_KEY: "k" }, "deepseek/deepseek-flash"],
  [{ BELAY_MODEL: "groq/meta/llama", GROQ_API_KEY: "k", OPENAI_API_KEY: "k" }, "groq/meta/llama"],
  [{ BELAY_MODEL: "local/models/my model.gguf" }, "local//project/models/my model.gguf"],
  [{ BELAY_MODEL: "local/../blobs/sha256-1f" }, "local//blobs/sha256-1f"],
  [{ BELAY_MODEL: "local/~draft.gguf" }, "local//project/~draft.gguf"],
  [{ BELAY_MODEL: "local/~/m.gguf" }, "local/~/m.gguf"],
  [{ BELAY_MODEL: "local/acme/chat" }, "local/acme/chat"],
])("chooses for auto from %j", (env, name) => {
  const { model } = resolveModel("auto", { env, baseDir: "/project" });
  expect(`${model.provider}/${model.id}`).toBe(name);
});

it("names the variable of a missing key, and refuses a key that HTTP cannot carry without showing it", () => {
  expect(() => resolveModel("deepseek/x", { env: {}, baseDir: "." })).toThrow(/needs a key. Set DEEPSEEK_API_KEY/);
  expect(() => resolveModel("deepseek/x", { env: { DEEPSEEK_API_KEY: "sk-a\r\nx: 1" }, baseDir: "." })).toThrow(
    /^(?!.*sk-a).*line break/,
  );
  expect(() => resolveModel("openai-compatible/x", { env: {}, baseDir: "." })).toThrow(/needs a server/);
});

it("reports the credentials in its key, headers and address", () => {
  const headers = { Authorization: "Bearer from-header", "x-title": "My shop" };
  const config = {
    provider: "vllm",
    id: "m",
    apiKey: " the-key ",
    headers,
    baseUrl: "http://u:from-url@host/v1?key=from-query&v=2",
  };
  expect(resolveModel(config, { env: {}, baseDir: "." }).secrets).toEqual([
    "the-key",
    "from-url",
    "from-url",
    btoa("u:from-url"),
    "from-header",
    "from-query",
  ]);
});

it.each([
  ["qwen", "DASHSCOPE_API_KEY"],
  ["dashscope", "ALIBABA_API_KEY"],
  ["moonshot", "MOONSHOT_API_KEY"],
  ["zhipu", "ZAI_API_KEY"],
  ["gemini", "GOOGLE_API_KEY"],
  ["vllm", "VLLM_API_KEY"],
  ["llama.cpp", "LLAMA_API_KEY"],
])("takes the key of %s from %s", (provider, variable) => {
  expect(resolveModel(`${provider}/m`, { env: { [variable]: "the-key" }, baseDir: "." }).secrets).toContain("the-key");
});
