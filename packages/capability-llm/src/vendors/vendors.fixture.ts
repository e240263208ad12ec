import { existsSync } from "node:fs";
import { join } from "node:path";
import { conversation, toolSpec } from "./conversation.fixture.ts";
import { anthropic } from "./fakes/anthropic.fixture.ts";
import { chat } from "./fakes/chat.fixture.ts";
import { gemini } from "./fakes/gemini.fixture.ts";
import { responses } from "./fakes/responses.fixture.ts";
import { fakeServer } from "./fakes/server.fixture.ts";

/** One model of each protocol, then one of each Chat Completions preset. */
export const natives = [
  "openai/gpt-6-sol",
  "anthropic/claude-opus-5-5",
  "google/gemini-3.8-flash",
  "openai-compatible/m",
];
export const everyVendor = [
  ...natives,
  "deepseek/deepseek-flash",
  "qwen/qwen-plus",
  "moonshot/kimi-k2.6",
  "zhipu/glm-5.3",
  "openrouter/anthropic/claude-sonnet-4.5",
  "groq/openai/gpt-oss-20b",
  "mistral/magistral-medium-latest",
  "azure/my-deployment",
  "ollama/qwen3",
  "vllm/qwen3",
  "llamacpp/qwen3",
];

/** The models that sign their reasoning, and the signatures that a request holds. */
export const signers = natives.slice(0, 3);
export const signaturesIn = (body) =>
  JSON.stringify(body).match(/"(encrypted_content|signature|thoughtSignature)":"(?!skip)/g) ?? [];

export const fakes = { openai: responses, anthropic, google: gemini };

/** A strict fake of the named model's vendor, and the config that leads to it. */
export async function vendor(name, steps = [], { lenient, ...config } = {}) {
  const [provider, ...id] = name.split("/");
  const fake = await fakeServer(fakes[provider] ?? chat, steps, { provider, lenient });
  fake.model = { provider, id: id.join("/"), baseUrl: fake.baseUrl, apiKey: "test-key", ...config };
  fake.sent = (at = -1) => fake.requests.at(at).body;
  return fake;
}

/** A server that answers every request with `respond(response, request)`, and the config that leads to it. */
export async function rawServer(respond) {
  const fake = await fakeServer({ check() {} }, [], { otherwise: respond });
  return { ...fake, model: { provider: "openai-compatible", id: "m", baseUrl: fake.baseUrl, apiKey: "test-key" } };
}

export const image = { type: "image", mediaType: "image/png", data: "aW1hZ2U=" };
export const pdf = { type: "file", mediaType: "application/pdf", data: "JVBERi0x", name: "bill.pdf" };

const text = (value) => ({ type: "text", text: value });
const foreign = { provider: "other", model: "m", data: { signature: "foreign-signature" } };

/** A history with everything in it that some vendor refuses. */
export const awkwardHistory = [
  { role: "assistant", content: [text("Hello, how can I help?")] },
  { role: "user", content: [text(""), text("Half an emoji \ud83d"), image, pdf] },
  { role: "user", content: [{ type: "file", mediaType: "text/csv", name: "a.csv", data: btoa("city\nOslo") }] },
  { role: "assistant", content: [{ type: "reasoning", text: "Foreign thought.", vendor: foreign }] },
  { role: "assistant", content: [text("One moment.")] },
  {
    role: "assistant",
    content: [
      text(" "),
      { type: "call", id: "functions.look:0", name: "no such tool!", arguments: '{"cut": ', vendor: foreign },
      { type: "call", id: "x|y", name: "maps.weather", arguments: "{}" },
    ],
  },
  {
    role: "tool",
    content: [
      { type: "result", callId: "functions.look:0", name: "no such tool!", content: [text("")], isError: true },
      { type: "result", callId: "x|y", name: "maps.weather", content: [text("A map."), image] },
    ],
  },
  { role: "system", content: [text("The shop has closed.")] },
  { role: "user", content: [text("Go on.")] },
];

/** The same history with call ids such as orchestration gives it, which are the only ones that reach a model. */
export const awkwardMessages = () =>
  JSON.parse(JSON.stringify(awkwardHistory).replaceAll("functions.look:0", "earlier01").replaceAll("x|y", "earlier02"));

/** Public recordings are not part of the project. Tests that read them are skipped where the folder is missing. */
export function recordings(name) {
  const folder = join(
    process.env.BELAY_RECORDINGS ?? join(import.meta.dirname, "../../../../../shared/recordings"),
    name,
  );
  return existsSync(folder) ? folder : undefined;
}

/** One model for each way in which schemas are rewritten or checked. */
export const schemaDialects = [
  ...signers,
  "azure/my-deployment",
  "moonshot/kimi-k3",
  "openrouter/moonshotai/kimi-k3",
  "llamacpp/qwen3",
];

/** Offers the named model a tool for each schema, and gives the errors of the requests that failed. */
export async function refusalsOf(name, schemas) {
  const { model } = await vendor(name);
  const errors = [];
  for (let at = 0; at < schemas.length; at += 128) {
    const tools = schemas.slice(at, at + 128).map((schema, index) => toolSpec(`tool${index}`, schema));
    errors.push((await conversation(model, { tools }).ask("go")).error);
  }
  return errors.filter(Boolean);
}
