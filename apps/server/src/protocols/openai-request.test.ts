import { readFileSync } from "node:fs";
import { agent, z } from "@agent/interface";
import { scriptedModel } from "@agent/interface/testing";
import OpenAI from "openai";
import { zodResponseFormat } from "openai/helpers/zod";
import { expect, it } from "vitest";
import { served } from "../server.fixture.ts";
import { requestSchema } from "./openai-request.ts";

/** The shop, and an agent "parrot" whose answer is the user's last message. */
async function connected() {
  const parrot = scriptedModel(({ messages }) => messages.at(-1).content[0].text);
  const shop = await served();
  const { url } = await served({}, { agents: [...shop.agents, agent({ name: "parrot", model: parrot })] });
  const { completions } = new OpenAI({ baseURL: `${url}/v1`, apiKey: "none" }).chat;
  const body = (content, more) => ({ model: "parrot", messages: [{ role: "user", content }], ...more });
  return { completions, body, requests: parrot.requests };
}
const textsIn = ({ messages }) => messages.map(({ role, content }) => `${role}: ${content[0].text}`);
const json = { response_format: { type: "json_object" } };
const withSchema = (schema) => ({ response_format: { type: "json_schema", json_schema: { name: "n", schema } } });

it("has a row for every field of the client's request type", () => {
  const file = new URL("../../node_modules/openai/resources/chat/completions/completions.d.ts", import.meta.url);
  const [type] = /^export interface ChatCompletionCreateParamsBase \{.*?^\}/ms.exec(readFileSync(file, "utf8"));
  expect(Object.keys(requestSchema.shape).sort()).toEqual(type.match(/(?<=^ {4})\w+(?=\??:)/gm).sort());
});

it("refuses by name each field that it cannot honour, and runs nothing", async () => {
  const { completions, body, requests } = await connected();
  const fields = {
    n: 2,
    tool_choice: "required",
    function_call: { name: "f" },
    web_search_options: {},
    moderation: { model: "m" },
    modalities: ["text", "audio"],
    audio: { voice: "ash", format: "mp3" },
    logprobs: true,
    top_logprobs: 2,
    logit_bias: { 50256: -100 },
    stop: ["\n"],
    response_format: { type: "grammar" },
  };
  for (const [name, value] of Object.entries(fields))
    await expect(completions.create(body("hi", { [name]: value }))).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining(name),
    });
  expect(requests).toEqual([]);
});

it("accepts neutral values, and what clients send by default", async () => {
  const { completions, body, requests } = await connected();
  const nulls = Object.fromEntries(Object.keys(requestSchema.shape).map((name) => [name, null]));
  const neutral = { n: 1, stop: [], logprobs: false, top_logprobs: 0, logit_bias: {}, modalities: ["text"] };
  const usual = { temperature: 0.7, max_tokens: 256, top_k: 4, tool_choice: "auto", response_format: { type: "text" } };
  await completions.create({ ...nulls, ...body("hi") });
  await completions.create(
    body("hi", { ...neutral, ...usual, tools: [{ type: "function", function: { name: "f" } }] }),
  );
  expect([requests[1], textsIn(requests[1])]).toEqual([requests[0], ["user: hi"]]);
});

it("answers the user's message when a system message follows it", async () => {
  const { completions, body, requests } = await connected();
  const options = { headers: { "x-belay-session": "s" } };
  await completions.create(body("one"), options);
  const messages = [...body("two").messages, { role: "developer", content: "Be brief." }];
  await completions.create(body("", { messages }), options);
  expect(textsIn(requests[1])).toEqual(["user: one", "assistant: one", "user: Be brief.", "user: two"]);
});

it("tells the model of the format, and answers in it, whole or streamed", async () => {
  const { completions, body, requests } = await connected();
  const response_format = zodResponseFormat(z.object({ cents: z.int(), pattern: z.string().nullable() }), "refund");
  const typed = body('Here:\n```json\n{"cents": "5", "pattern": null}\n```', { response_format });
  for (const reply of [await completions.parse(typed), await completions.stream(typed).finalChatCompletion()])
    expect(reply.choices[0].message.parsed).toEqual({ cents: 5, pattern: null });
  expect(textsIn(requests[0])[0]).toMatch(/^user: .*one JSON object.*"cents"/s);
  const contentOf = async (...given) => (await completions.create(body(...given))).choices[0].message.content;
  expect(await contentOf('{ "a": [1] }', json)).toBe('{ "a": [1] }');
  expect(await contentOf("abc", { ...json, model: "sum" })).toBe('{"length":3}');
});

const counted = withSchema({
  type: "object",
  properties: { n: { type: "integer" }, s: { type: "string" }, d: { $ref: "#/$defs/d" }, default: { default: 1 } },
  $defs: { d: { type: "object", properties: { e: { default: "z" } } } },
});

it.each([
  ['{"n": 12345678901234567890, "x": 1.10, "u": "\\u00e9"}', json],
  ['{"n": 12345678901234567890, "d": {}}', counted],
  ['{"b": 1e3,\n "1": 2}', counted],
  ['```json\n{"n": 12345678901234567890}\n```', json, '{"n": 12345678901234567890}'],
  ['{"n": "5", "d": {}, "s": null}', counted, '{"n":5,"d":{}}'],
])("changes %s only as far as it must to fit", async (content, more, expected = content) => {
  const { completions, body } = await connected();
  const request = body(content, more);
  for (const reply of [await completions.create(request), await completions.stream(request).finalChatCompletion()])
    expect(reply.choices[0].message.content).toBe(expected);
});

it.each([
  ['{"n": "5", "big": 12345678901234567890}', counted],
  ['{"s": 1.10}', counted],
  ["{}", withSchema({ properties: { d: { default: "z" } }, required: ["d"] })],
  ["prose", json],
  ["[1]", json],
  ['{"a": 1}', withSchema({ type: "object", required: ["b"] })],
  ["refund 5", { ...json, model: "support" }],
])("gives an error for %s, which is not in the format", async (content, more) => {
  const { completions, body } = await connected();
  const error = { code: "wrong_format", message: expect.stringMatching(/response_format/) };
  await expect(completions.create(body(content, more))).rejects.toMatchObject({ ...error, status: 400 });
  await expect(completions.stream(body(content, more)).finalChatCompletion()).rejects.toMatchObject(error);
});

it.each([
  { type: "array" },
  { properties: { a: { type: "nonsense" } } },
  { $ref: "#/$defs/missing" },
  { properties: { a: { type: "string", pattern: "^a+$" } } },
])("refuses the schema %j before anything runs", async (schema) => {
  const { completions, body, requests } = await connected();
  await expect(completions.create(body("{}", withSchema(schema)))).rejects.toThrow(/^400 .*response_format/);
  expect(requests).toEqual([]);
});
