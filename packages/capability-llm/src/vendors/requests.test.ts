import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";
import * as z from "zod";
import { temporaryFolder } from "../local/tiny-model.fixture.ts";
import { action, awkwardOutputs, referred, tree } from "./awkward-schemas.fixture.ts";
import { conversation, outputOf, toolSpec } from "./conversation.fixture.ts";
import { anthropic } from "./fakes/anthropic.fixture.ts";
import { chat } from "./fakes/chat.fixture.ts";
import { gemini } from "./fakes/gemini.fixture.ts";
import { responses } from "./fakes/responses.fixture.ts";
import { awkwardMessages, natives, vendor } from "./vendors.fixture.ts";

const oslo = ["look", { city: "Oslo" }];
const tools = [toolSpec("look")];
const linked = [
  { type: "image", mediaType: "image/png", url: "https://files.example/a.png" },
  { type: "file", mediaType: "application/pdf", url: "https://files.example/a.pdf" },
];

/** The requests of a session that uses all that a protocol has. */
async function fullSession(name) {
  const fake = await vendor(name, [{ reasoning: "Hm.", text: "Looking.", calls: [oslo] }, '{"high":3}', '{"high":4}']);
  const settings = { maxOutputTokens: 100, temperature: 0 };
  const { ask } = conversation(fake.model, {
    instructions: "Help.",
    tools,
    output: outputOf(z.object({ high: z.int() })),
    history: awkwardMessages(),
  });
  await ask(undefined, { settings: { ...settings, toolChoice: { name: "look" } } });
  expect((await ask(undefined, { settings })).value).toEqual({ high: 3 });
  await ask(linked, { settings });
  return fake.requests;
}

// Google's SDK has no type for the body as a whole, and its enums cannot be written as strings.
const sdkTypes = `
import type OpenAI from "openai";
import type Anthropic from "@anthropic-ai/sdk";
import type { Content, GenerateContentConfig, Tool, ToolConfig } from "@google/genai";
type Loose<T> = T extends string ? \`\${T}\` : T extends object ? { [Key in keyof T]: Loose<T[Key]> } : T;
type openai = OpenAI.Responses.ResponseCreateParamsStreaming;
type azure = OpenAI.Chat.ChatCompletionCreateParamsStreaming;
type anthropic = Anthropic.MessageCreateParamsStreaming;
type google = Loose<{ contents: Content[]; systemInstruction?: Content; tools?: Tool[]; toolConfig?: ToolConfig; generationConfig?: GenerateContentConfig }>;
`;

it("writes requests that the vendors' own SDK types accept", async () => {
  const lines = [];
  for (const name of ["openai/gpt-6-sol", "anthropic/claude-opus-5-5", "google/gemini-3.8-flash", "azure/deployment"]) {
    const [type] = name.split("/");
    // The reasoning field is other servers' addition to the protocol.
    const texts = (await fullSession(name)).map(({ body }) =>
      JSON.stringify(body).replaceAll(/,"reasoning_content":"[^"]*"/g, ""),
    );
    lines.push(...texts.map((text) => `(${text}) satisfies ${type};`));
    const spoilt = texts[0].replace('"role":"user"', '"role":"user","unheardOf":1');
    lines.push("// @ts-expect-error", `(${spoilt}) satisfies ${type};`);
  }
  const file = join(await temporaryFolder(), "requests.mts");
  await writeFile(file, sdkTypes + lines.join("\n"));
  const modules = join(import.meta.dirname, "../../node_modules");
  const paths = {
    openai: [join(modules, "openai/index.d.mts")],
    "@anthropic-ai/sdk": [join(modules, "@anthropic-ai/sdk/index.d.mts")],
    "@google/genai": [join(modules, "@google/genai/dist/genai.d.ts")],
  };
  const program = ts.createProgram([file], {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    skipLibCheck: true,
    lib: ["lib.es2023.d.ts"],
    types: [],
    paths,
  });
  const faults = ts
    .getPreEmitDiagnostics(program)
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n").slice(-600));
  expect(faults).toEqual([]);
});

it.each([
  [
    "openai/gpt-6-sol",
    responses,
    [/"call_id":"\w+"(?=,"output")/, /"encrypted_content":"./, /"name":"look"/, /"id":"msg_\w+"/],
  ],
  ["anthropic/claude-opus-5-5", anthropic, [/"tool_use_id":"\w+"/, /"signature":"./, /"name":"look"/, /"text":"Help/]],
  [
    "google/gemini-3.8-flash",
    gemini,
    [/(?<="functionResponse":\{)"id":"\w+"/, /"thoughtSignature":"./, /"name":"look"/],
  ],
  ["mistral/mistral-small-latest", chat, [/"tool_call_id":"\w+"/, /"name":"look"/, /"id":"\w+"/]],
])("has a fake of %s that refuses a spoilt id, signature or name", async (name, fake, places) => {
  const request = (await fullSession(name)).at(1);
  const options = { provider: name.split("/")[0], salt: "" };
  fake.check(request, options);
  for (const place of places) {
    const body = JSON.parse(
      JSON.stringify(request.body).replace(place, (found) => found.replace(/":"(msg_)?/, "$&1 ")),
    );
    expect(() => fake.check({ ...request, body }, options), String(place)).toThrow();
  }
});

it.each(natives)("sends %s requests that each extend the one before", async (name) => {
  const fake = await vendor(name, [{ reasoning: "Hm.", calls: [oslo] }, { calls: [oslo, oslo] }]);
  const { askUntilAnswered } = conversation(fake.model, { instructions: "Help.", tools });
  for (const input of ["go", "again"]) await askUntilAnswered(input);
  const split = fake.requests.map(({ body: { messages, input, contents, ...head } }) => [
    head,
    messages ?? input ?? contents,
  ]);
  expect(split).toHaveLength(4);
  for (const [at, [head, history]] of split.slice(1).entries())
    expect([head, history.slice(0, split[at][1].length)]).toEqual(split[at]);
});

it.each([
  ["openai/gpt-6-sol", /prompt_cache_key/g, 1],
  ["anthropic/claude-opus-5-5", /cache_control/g, 2],
  ["openrouter/anthropic/claude-sonnet-4.5", /cache_control/g, 2],
])("asks %s for prompt caching unless told not to", async (name, mark, count) => {
  for (const cache of [undefined, false]) {
    const fake = await vendor(name, [], { cache });
    await conversation(fake.model, { instructions: "Help." }).ask("go");
    expect(JSON.stringify(fake.sent()).match(mark) ?? []).toHaveLength(cache === false ? 0 : count);
  }
});

it("keeps Anthropic's previous cache entry in reach after many parallel calls", async () => {
  const fake = await vendor("anthropic/claude-opus-5-5", [{ reasoning: "Hm.", calls: Array(12).fill(oslo) }]);
  await conversation(fake.model, { tools }).askUntilAnswered("go");
  expect([fake.refusals, fake.sent().messages[0].content[0].cache_control]).toEqual([[], { type: "ephemeral" }]);
});

it.each([
  [
    "google/gemini-3.8-flash",
    { generationConfig: { thinkingConfig: { thinkingLevel: "low" } }, tools: [{ googleSearch: {} }] },
    {
      generationConfig: { temperature: 0.5, thinkingConfig: { thinkingLevel: "low" } },
      tools: [{ functionDeclarations: [{ name: "look" }] }, { googleSearch: {} }],
    },
  ],
  ["anthropic/claude-haiku-4-5", {}, { temperature: 0.5, max_tokens: 16_000 }],
  ["anthropic/claude-haiku-4-5", { thinking: { type: "enabled", budget_tokens: 20_000 } }, { max_tokens: 36_000 }],
  ["openai/gpt-4.1", { store: false, metadata: { team: null } }, { temperature: 0.5, metadata: { team: null } }],
  ["zhipu/glm-5.3", { thinking: { type: "disabled" } }, { thinking: { type: "disabled" } }],
])("adds extraParams to a request for %s", async (name, extraParams, expected) => {
  const fake = await vendor(name);
  await conversation(fake.model, { tools, settings: { temperature: 0.5, extraParams } }).ask("go");
  expect(fake.refusals).toEqual([]);
  expect(fake.sent()).toMatchObject(expected);
});

it("leaves JSON mode out for a Gemini model that cannot have it with tools", async () => {
  const fake = await vendor("google/gemini-2.5-flash", ['{"high":3}']);
  const output = outputOf(z.object({ high: z.int() }));
  const { value } = await conversation(fake.model, { tools, output }).ask("go");
  expect([fake.refusals, value]).toEqual([[], { high: 3 }]);
});

it.each(natives)("converts awkward schemas for %s", async (name) => {
  const calls = [
    ["tree", { name: "a", children: [{ name: "b", children: [] }] }],
    ["action", { kind: "refund", cents: 5 }],
    ["referred", { sku: "a" }],
  ];
  const fake = await vendor(name, [{ calls }]);
  const offered = [toolSpec("tree", tree), toolSpec("action", action), toolSpec("referred", referred)];
  const reply = await conversation(fake.model, { tools: offered }).ask("go");
  expect([fake.refusals, reply.calls]).toEqual([[], calls]);
});

it.each(natives)("asks %s for any output schema in a form that it takes", async (name) => {
  const fake = await vendor(name);
  for (const [schema, value] of awkwardOutputs) {
    fake.steps.push(JSON.stringify({ value }));
    const reply = await conversation(fake.model, { output: outputOf(z.object({ value: schema })) }).ask("go");
    expect([fake.refusals, reply.value]).toEqual([[], { value }]);
  }
});

it("reaches Azure by its variables, and by Responses for a model that needs it", async () => {
  const fake = await vendor("azure/x", [(response) => response.writeHead(404).end()]);
  const env = { AZURE_OPENAI_ENDPOINT: fake.baseUrl.replace("/v1", "/"), AZURE_OPENAI_API_KEY: "azure-key" };
  for (const model of ["azure/gpt-4.1", "azure/gpt-6-sol"]) await conversation(model, { env }).ask("go");
  expect(fake.requests.map(({ url, headers }) => [url, headers["api-key"], headers.authorization])).toEqual([
    ["/openai/v1/chat/completions", "azure-key", undefined],
    ["/openai/v1/responses", "azure-key", undefined],
  ]);
});
