import type { JsonSchema, ModelRequest } from "@agent/contracts";
import { describe, expect, it } from "vitest";
import { startEngine } from "../engine.ts";
import { lookup, refund, request } from "../request.fixture.ts";
import { callFormats, hermes } from "./call-formats.ts";
import { callStart, constraintFor } from "./call-grammar.ts";

const { llama } = await startEngine();

/** Asks llama.cpp's own matcher, which the engine exposes only as an internal method. */
async function matcher(
  parts: Partial<ModelRequest>,
  takesSeveralCalls = false,
  format = hermes,
): Promise<(text: string) => boolean> {
  const grammar = await llama.createGrammar({
    grammar: constraintFor(request(parts), { format, takesSeveralCalls })?.grammar ?? "",
  });
  return (text) => (grammar as unknown as { _testText(text: string): boolean })._testText(text);
}

const call = (name: string, input: unknown): string =>
  `\n{"name": "${name}", "arguments": ${JSON.stringify(input)}}\n</tool_call>`;
const holding = (v: unknown, more = {}): JsonSchema => ({
  type: "object",
  properties: { v },
  required: ["v"],
  ...more,
});
const integer = { type: "integer" };

describe("a schema's grammar", () => {
  it.each<[string, JsonSchema, unknown[], unknown[]]>([
    ["integers", holding(integer), [0, -7, Number.MAX_SAFE_INTEGER], ["7", 1.5, null]],
    ["a floor of zero", holding({ ...integer, exclusiveMinimum: 0 }), [5], [-5]],
    ["lengths", holding({ type: "string", minLength: 1, maxLength: 3 }), ["a", '订"\n'], ["", "abcd"]],
    ["huge lengths", holding({ type: "string", maxLength: 1e6 }), ["a".repeat(200)], [1]],
    ["enums", holding({ enum: ['a"\\', "é🙂", 2, null] }), ['a"\\', "é🙂", 2, null], ["b"]],
    ["unions", holding({ anyOf: [{ const: "x" }, { type: ["number", "null"] }] }), ["x", 1.5, null], ["y"]],
    ["arrays", holding({ type: "array", items: integer, minItems: 1, maxItems: 2 }), [[1], [1, 2]], [[], [1, 2, 3]]],
    ["tuples", holding({ type: "array", prefixItems: [integer, { type: "boolean" }] }), [[1, true]], [[true, 1]]],
    ["records", holding({ type: "object", additionalProperties: integer }), [{}, { a: 1, b: 2 }], [{ a: "x" }]],
    [
      "optional properties",
      holding({ properties: { a: integer, b: integer, c: integer }, required: ["b"] }),
      [{ b: 1 }, { a: 1, b: 1 }, { b: 1, c: 1 }],
      [{}, { a: 1, c: 1 }, { b: 1, d: 1 }],
    ],
    ["recursion", holding({ type: "array", items: { $ref: "#" } }), [[{ v: [{ v: [] }] }]], [[{ v: 1 }]]],
    ["definitions", holding({ $ref: "#/$defs/a~1b" }, { $defs: { "a/b": integer } }), [1], ["x"]],
    ["a reference to itself", holding({ anyOf: [{ $ref: "#/properties/v" }, integer] }), [1], [undefined]],
    ["unknown keywords", holding({ not: {}, allOf: [{}, {}], $ref: "other.json" }), [1, { a: [null] }], [undefined]],
    ["patterns, loosely", holding({ type: "string", format: "email", pattern: "^a" }), ["b"], [1]],
  ])("handles %s", async (_, output, good, bad) => {
    const matches = await matcher({ output });
    expect([...good, ...bad].filter((v) => matches(JSON.stringify({ v })))).toEqual(good);
  });
});

describe("a call's grammar", () => {
  it.each<[string, JsonSchema, unknown[], unknown[]]>([
    ["a sign or a fraction", holding({ ...integer, exclusiveMinimum: 0 }), [5, -500, 4.5], ["5", undefined]],
    ["a word that is not listed", holding({ type: "string", enum: ["USD"] }), ["USD", "EUR"], [1]],
    ["the end of a text", holding({ type: "string", maxLength: 3 }), ["abcd"], [null]],
    ["the end of a list", holding({ type: "array", items: integer, maxItems: 1 }), [[], [1, 2.5]], [["1"]]],
    [
      "a property that is named like a keyword",
      holding(holding(integer, { properties: { enum: integer }, required: [] })),
      [{ enum: 1 }],
      [{ enum: "1" }],
    ],
  ])("holds to the types, and leaves %s to validation", async (_, inputSchema, good, bad) => {
    const matches = await matcher({ tools: [{ name: "t", description: "", inputSchema }] });
    expect([...good, ...bad].filter((v) => matches(call("t", { v })))).toEqual(good);
  });

  it.each(
    [
      '<tool_call>{"name": "NAME", "arguments": {"orderId": 7}}</tool_call>',
      "<tool_call>\n<function=NAME>\n<parameter=orderId>\n7\n</parameter>\n</function>\n</tool_call>",
      '{"name": "NAME", "parameters": {"orderId": 7}}',
      '[TOOL_CALLS][{"name": "NAME", "arguments": {"orderId": 7}, "id": "abc123def"}]',
      '[TOOL_CALLS]NAME[CALL_ID]abc123def[ARGS]{"orderId": 7}[TOOL_CALLS]NAME[ARGS]{"orderId": 8}',
      "<|tool_call>call:NAME{orderId:7}<tool_call|>",
    ].map((text, at) => [text, callFormats[at]]),
  )("takes %j, and only with a tool's name", async (text, format) => {
    const matches = await matcher({ tools: [lookup], settings: { toolChoice: "required" } }, true, format);
    const named = (name: string) => matches(text.slice(format.opening.length).replaceAll("NAME", name));
    expect([named("lookup_order"), named("cancel")]).toEqual([true, false]);
  });

  it("is not applied to an answer in JSON, where only the words would tell it from a call", () => {
    const format = callFormats.find(({ opening }) => opening === "");
    expect(constraintFor(request({ tools: [lookup] }), { format, takesSeveralCalls: false })).toBeUndefined();
  });
});

describe("toolChoice", () => {
  const tools = [lookup, refund];
  const looking = call("lookup_order", { orderId: 7 });

  it("ties each name to its own arguments", async () => {
    const matches = await matcher({ tools });
    const others = [call("refund", { orderId: 7 }), call("cancel", { orderId: 7 })];
    expect([looking, ...others].map(matches)).toEqual([true, false, false]);
  });

  it("allows several calls only where asked to", async () => {
    const twice = `${looking}\n<tool_call>${looking}`;
    expect([(await matcher({ tools }, true))(twice), (await matcher({ tools }))(twice)]).toEqual([true, false]);
  });

  it("allows only the named tool, which must exist", async () => {
    const matches = await matcher({ tools, settings: { toolChoice: { name: "refund" } } });
    expect([call("refund", { orderId: 7, cents: 1 }), looking].map(matches)).toEqual([true, false]);
    await expect(matcher({ tools, settings: { toolChoice: { name: "cancel" } } })).rejects.toThrow('names "cancel"');
  });

  it("allows any text but a call under none", async () => {
    const matches = await matcher({ tools, settings: { toolChoice: "none" } });
    expect(["a <tool> <\n订", "<<tool_call>", "<to<tool_call>"].map(matches)).toEqual([true, false, false]);
  });

  it.each(callFormats.filter(({ opening }) => opening))("forbids $opening under none", async (format) => {
    const matches = await matcher({ tools, settings: { toolChoice: "none" } }, false, format);
    expect([`[a] <b> ${format.opening.slice(0, -1)}`, `a ${format.opening}`].map(matches)).toEqual([true, false]);
  });
});

it.each([
  ["", "<tool_call>", 11],
  ["Let me look.\n<tool_call", ">\n", 1],
  ["<think>x</think><tool_", "call>", 5],
  ["<think>I could ", "<tool_call>", undefined],
  ["Write `", "<tool_call>", undefined],
  ["```\n", "<tool_call>", undefined],
])("finds where a call starts after %j in %j", (text, piece, expected) => {
  expect(callStart(text, piece, "<tool_call>")).toBe(expected);
});
