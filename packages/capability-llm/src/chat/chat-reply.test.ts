import { expect, it } from "vitest";
import { bodyReader } from "../wire/body-reader.ts";
import { ChatReply } from "./chat-reply.ts";

const tools = [{ name: "purge" }, { name: "list" }, { name: "list_all" }];
const A = '{"before":"2020"}';
const event = (choice, more = {}) => `data: ${JSON.stringify({ choices: [choice], ...more })}\n\n`;
const fragment = ([index, id, name, text]) =>
  event({ delta: { tool_calls: [{ index, id, function: { name, arguments: text } }] } });

function read(body) {
  const reply = new ChatReply({}, () => {}, { tools });
  const reader = bodyReader(reply);
  reader.push(body);
  reader.end();
  return reply.finish();
}

it.each([
  [
    "a heading repeated at the end",
    [
      [0, "a", "purge", A],
      [0, null, "purge", ""],
    ],
    [`purge${A}`],
  ],
  [
    "an empty object first",
    [
      [0, "a", "purge", "{}"],
      [0, "a", "purge", A],
    ],
    [`purge${A}`],
  ],
  [
    "a heading under another id",
    [
      [0, "a", "purge", ""],
      [0, "b", "purge", A],
    ],
    [`purge${A}`],
  ],
  [
    "an index that moves on",
    [
      [0, "a", "purge", ""],
      [1, "a", null, A],
    ],
    [`purge${A}`],
  ],
  [
    "pieces that have only an id",
    [
      [0, "a", "purge", ""],
      [1, "b", "list", ""],
      [null, "a", null, A],
      [null, "b", null, "{}"],
    ],
    [`purge${A}`, "list{}"],
  ],
  [
    "a call with no arguments, then another",
    [
      [null, null, "list", ""],
      [null, null, "purge", A],
    ],
    ["list", `purge${A}`],
  ],
  [
    "a name that only looked whole",
    [
      [0, "a", "list", ""],
      [0, null, "_all", "{}"],
    ],
    ["list_all{}"],
  ],
  [
    "two calls with no arguments",
    [
      [0, "a", "list", ""],
      [1, "b", "list", ""],
    ],
    ["list", "list"],
  ],
  [
    "many empty fragments after long arguments",
    [[0, "a", "purge", `{"a":"${"x".repeat(2e6)}"}`], ...Array(1e5).fill([0, "a", "purge", ""])],
    [expect.any(String)],
  ],
])("assembles %s", (_, fragments, calls) => {
  expect(
    read(`${fragments.map(fragment).join("")}data: [DONE]\n\n`).content.map((call) => call.name + call.arguments),
  ).toEqual(calls);
});

const hello = event({ delta: { content: "Hello." } });
const ending = (finish_reason) => event({ finish_reason });

it.each([
  `${hello}error: {"code":500,"message":"boom"}\n\ndata: [DONE]\n\n`,
  hello + ending("error") + ending("stop"),
  hello + ending("timeout"),
  hello + ending("null"),
])("tries again after %j", (body) => {
  expect(() => read(body)).toThrow(expect.objectContaining({ class: "transient" }));
});

it("does not let a later chunk take back the output limit or a count", () => {
  const usage = { prompt_tokens: 9, completion_tokens: 2 };
  expect(
    read(event({ finish_reason: "length" }, { usage }) + event({ finish_reason: "stop" }, { usage: {} })),
  ).toMatchObject({ finish: "length", usage: { inputTokens: 9 } });
  expect(read(hello + event({ finish_reason: "stop" }, { usage: { prompt_tokens: 0 } })).usage).toBeUndefined();
});

it.each([
  hello + event({ message: { content: "Hello." }, finish_reason: "stop" }),
  event({ delta: {}, message: { content: "Hello." }, finish_reason: "stop" }),
])("takes a whole message once", (body) => {
  expect(read(body).content).toEqual([{ type: "text", text: "Hello." }]);
});

it("keeps the spelling of numbers in arguments that come as an object", () => {
  const body =
    '{"choices":[{"message":{"tool_calls":[],"function_call":{"name":"purge","arguments":{"a":1.10,"b":[1e3,2]}}}}]}';
  expect(read(body).content[0].arguments).toBe('{"a":1.10,"b":[1e3,2]}');
});
