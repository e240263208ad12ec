import type { JsonSchema, ModelRequest } from "@agent/contracts";
import { describe, expect, it } from "vitest";
import { startEngine } from "../engine.ts";
import { lookup, refund, request } from "../request.fixture.ts";
import { callStart, constraintFor } from "./call-grammar.ts";

const { llama } = await startEngine();

/** Asks llama.cpp's own matcher, which the engine exposes only as an internal method. */
async function matcher(parts: Partial<ModelRequest>, parallel = false): Promise<(text: string) => boolean> {
  const grammar = await llama.createGrammar({ grammar: constraintFor(request(parts), parallel)?.grammar ?? "" });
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
  ])("handles %s", async (_, inputSchema, good, bad) => {
    const matches = await matcher({ tools: [{ name: "t", description: "", inputSchema }] });
    expect([...good, ...bad].filter((v) => matches(call("t", { v })))).toEqual(good);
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
});

it.each([
  ["", "<tool_call>", 11],
  ["Let me look.\n<tool_call", ">\n", 1],
  ["<think>x</think><tool_", "call>", 5],
  ["<think>I could ", "<tool_call>", undefined],
  ["Write `", "<tool_call>", undefined],
  ["```\n", "<tool_call>", undefined],
])("finds where a call starts after %j in %j", (text, piece, expected) => {
  expect(callStart(text, piece)).toBe(expected);
});
