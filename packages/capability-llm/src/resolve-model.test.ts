import { expect, it } from "vitest";
import { resolveModel } from "./resolve-model.ts";

it.each([
  [{}, "local/default"],
  [{ OPENAI_API_KEY: " ", DEEPSEEK_API_KEY: "k" }, "deepseek/deepseek-flash"],
  [{ BELAY_MODEL: "groq/meta/llama", GROQ_API_KEY: "k", OPENAI_API_KEY: "k" }, "groq/meta/llama"],
  [{ BELAY_MODEL: "local/models/my model.gguf" }, "local//project/models/my model.gguf"],
])("chooses for auto from %j", (env, name) => {
  const { model } = resolveModel("auto", env, "/project");
  expect(`${model.provider}/${model.id}`).toBe(name);
});

it("names the variable of a missing key, and refuses a key that HTTP cannot carry without showing it", () => {
  expect(() => resolveModel("deepseek/x", {}, ".")).toThrow(/needs a key. Set DEEPSEEK_API_KEY/);
  expect(() => resolveModel("deepseek/x", { DEEPSEEK_API_KEY: "sk-a\r\nx: 1" }, ".")).toThrow(
    /^(?!.*sk-a).*line break/,
  );
  expect(() => resolveModel("openai-compatible/x", {}, ".")).toThrow(/needs a server/);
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
  expect(resolveModel(config, {}, ".").secrets).toEqual(["the-key", "from-url", "from-header", "from-query"]);
});
