import { check } from "@agent/contracts/options";
import { expect, it } from "vitest";
import { modelsOrRouterSchema, modelsSchema, oneModelSchema, providerSchema } from "./model-options.ts";
import { protocols } from "./protocols.ts";
import { resolveEmbedder } from "./resolve-model.ts";

const config = { provider: "openai-compatible", id: "m", baseUrl: "http://127.0.0.1/v1" };

it.each(Object.keys(protocols))("takes the protocol %s for a model and for a provider", (protocol) => {
  expect(check(oneModelSchema, { ...config, protocol }, "model")).toEqual({ ...config, protocol });
  expect(check(providerSchema, { baseUrl: config.baseUrl, protocol }, "provider")).toMatchObject({ protocol });
});

it("reads numbers and switches that YAML gives as text, and drops what is undefined", () => {
  const given = { ...config, stream: "false", contextWindow: "4096", cache: undefined };
  expect(check(oneModelSchema, given, "model")).toStrictEqual({ ...config, stream: false, contextWindow: 4096 });
});

it.each([
  [{ ...config, protocol: "soap" }, `protocol: this must be one of: ${Object.keys(protocols).join(", ")}.`],
  [{ ...config, baseURL: "x" }, 'there is no option "baseURL". Did you mean "baseUrl"?'],
  [[config, { ...config, timeoutMs: 0 }], "[1].timeoutMs: this must be more than 0."],
  [[], "this must not be empty."],
  [7, 'give "provider/id", "local", "auto", or options such as { provider, id, baseUrl }.'],
])("says what is wrong with %j", (given, message) => {
  expect(() => check(modelsSchema, given, "model")).toThrow(`model: ${message}`);
});

it("takes a function only where models may be chosen for each run", () => {
  const choose = () => "local";
  expect(check(modelsOrRouterSchema(), choose, "model")).toBe(choose);
  expect(() => check(modelsSchema, choose, "model")).toThrow(/give "provider\/id"/);
});

it("makes an embedder only for a protocol whose servers have embeddings", () => {
  const embedderOf = (protocol) => resolveEmbedder({ ...config, protocol }, { env: {}, baseDir: "." }).embedder;
  for (const protocol of ["chat", "responses"]) expect(embedderOf(protocol).id).toBe("openai-compatible/m");
  for (const protocol of ["anthropic", "gemini"]) expect(() => embedderOf(protocol)).toThrow(/no OpenAI-compatible/);
});
