import { describe, expect, it } from "vitest";
import * as z from "zod";
import { fromAiSdk } from "../ai-sdk/ai-sdk-model.ts";
import { grammarFaults } from "../local/prompt/grammar.fixture.ts";
import { aiSdkModelOf } from "./ai-sdk.fixture.ts";
import { oddFields } from "./awkward-schemas.fixture.ts";
import { conversation, outputOf, toolSpec } from "./conversation.fixture.ts";
import { anthropic } from "./fakes/anthropic.fixture.ts";
import { fakeServer } from "./fakes/server.fixture.ts";
import { suiteFolder, suiteSchemas } from "./schema-suite.fixture.ts";
import { refusalsOf, schemaDialects, vendor } from "./vendors.fixture.ts";

const schemas = oddFields.map((v) => ({ type: "object", properties: { v }, required: ["v"] }));

it.each(schemaDialects)("%s takes every odd schema, of a tool and of the output", async (name) => {
  expect(await refusalsOf(name, schemas)).toEqual([]);
  const fake = await vendor(name);
  for (const schema of schemas) {
    const output = { schema, read: async () => ({ ok: true, value: 1 }) };
    expect((await conversation(fake.model, { output }).ask("Answer in JSON.")).error).toBeUndefined();
  }
});

it("gives every odd schema a grammar that the local engine takes", async () => {
  expect(await grammarFaults(schemas)).toEqual([]);
});

describe.skipIf(!suiteFolder)("the schemas of the JSON Schema Test Suite", () => {
  const all = suiteFolder ? suiteSchemas() : [];

  it.each(schemaDialects)("are all taken by %s", async (name) => {
    expect([all.length > 1_000, await refusalsOf(name, all)]).toEqual([true, []]);
  });

  it("all have a grammar", async () => {
    expect(await grammarFaults(all)).toEqual([]);
  });
});

const tools = [
  toolSpec("list", z.object({ $filter: z.object({ "tags[]": z.array(z.string()), required: z.boolean() }) })),
];
const real = { $filter: { "tags[]": ["$filter"], required: true } };

/** The same arguments under the keys that the request's schema gives. */
function asDeclared(body) {
  const [tool] = body.tools;
  const [[filter, { properties }]] = Object.entries((tool.input_schema ?? tool.function.parameters).properties);
  const [tags, required] = Object.keys(properties);
  return { [filter]: { [tags]: ["$filter"], [required]: true } };
}

const through = (name, config) => async () => {
  const fake = await vendor(name, [], config);
  return [fake, fake.model];
};

describe.each([
  ["Anthropic", through("anthropic/claude-opus-5-5")],
  ["Anthropic, unstreamed", through("anthropic/claude-opus-5-5", { stream: false })],
  ["Claude behind a gateway", through("openrouter/anthropic/claude-sonnet-4.5")],
  ["Moonshot", through("moonshot/kimi-k3")],
  [
    "Claude through the AI SDK",
    async () => {
      const fake = await vendor("anthropic/claude-haiku-4-5");
      return [fake, fromAiSdk(aiSdkModelOf(fake))];
    },
  ],
  [
    "any model on Anthropic's protocol",
    async () => {
      const fake = await fakeServer(anthropic);
      return [
        fake,
        { provider: "openai-compatible", id: "m", protocol: "anthropic", baseUrl: fake.baseUrl, apiKey: "k" },
      ];
    },
  ],
])("%s", (_, serve) => {
  it("is sent aliases for the keys that it refuses, in schemas and history, and its calls get the real keys", async () => {
    const [fake, model] = await serve();
    const { ask } = conversation(model, { tools });
    fake.steps.push("Hello.");
    await ask("Hello.");
    const input = asDeclared(fake.requests[0].body);
    expect(input).not.toEqual(real);

    const asText = `<tool_call>${JSON.stringify({ name: "list", arguments: input })}</tool_call>`;
    fake.steps.push({ reasoning: "Hm.", calls: [["list", input]] }, asText);
    const attempts = [await ask("List them."), await ask(), await ask()];
    expect([fake.refusals, attempts.map(({ calls }) => calls)]).toEqual([[], [[["list", real]], [["list", real]], []]]);
    const sent = fake.requests
      .at(-1)
      .body.messages.flatMap(({ content, tool_calls: calls }) =>
        calls ? JSON.parse(calls[0].function.arguments) : [content].flat().flatMap((block) => block.input ?? []),
      );
    expect(sent).toEqual([input, input]);
  });

  it("answers with the real keys of an output schema", async () => {
    const [fake, model] = await serve();
    fake.steps.push('{"$ref":"a"}');
    const { value, streamed } = await conversation(model, { output: outputOf(z.object({ $ref: z.string() })) }).ask(
      "JSON",
    );
    expect([fake.refusals, value, streamed]).toEqual([[], { $ref: "a" }, '{"$ref":"a"}']);
  });
});

it("sends the real keys to a vendor that takes them", async () => {
  const fake = await vendor("deepseek/deepseek-flash");
  await conversation(fake.model, { tools }).ask("go");
  expect(asDeclared(fake.sent())).toEqual(real);
});
