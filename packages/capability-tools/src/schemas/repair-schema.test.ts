import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, it } from "vitest";
import { tool } from "../tool.ts";
import { outputSchemaOf } from "./output-schema.ts";

const toolOf = (input) => tool({ name: "t", description: "d", input, execute() {} });
const text = { type: "string" };

/** Ways to hold a schema, each with the way to hold its value. */
const places = [
  [(v) => ({ type: "object", properties: { v } }), (v) => ({ v })],
  [(v) => ({ type: "object", additionalProperties: { type: "array", items: { anyOf: [v] } } }), (v) => ({ a: [v] })],
  [(v) => ({ type: "object", properties: { v: { $ref: "#/parts/v" } }, parts: { v } }), (v) => ({ v })],
  [(v) => ({ type: "object", dependencies: { v: { properties: { v } } } }), (v) => ({ v })],
];

describe.each([
  [{ ...text, pattern: "^\\d\\d\\:\\d\\d$" }, ["09:30"], ["9:30"]],
  [{ ...text, pattern: "^\\p{L}+$" }, ["Zoë"], ["p{L}"]],
  [{ ...text, pattern: "^\\p{L}+\\-\\_\\u{1F600}$" }, ["Zoë-_😀"], ["p{L}-_😀"]],
  [{ ...text, pattern: "^[\\w-.]+\\@[+-\\d\\#a\\-z]{1,3}$" }, ["a-b.c@-#z"], ["a@b", "a@,"]],
  [{ ...text, pattern: "^{[a-z]+}]\\\\:$" }, ["{id}]\\:"], ["id"]],
  [{ ...text, pattern: "\\A(?P<n>\\d+)\\Z" }, ["12"], ["A12Z"]],
  [{ ...text, pattern: "^[a-z\\ ]{,3}x{,}$" }, ["", "a bxx"], ["abcd", "a{,3}x{,}"]],
  [{ ...text, pattern: "^[^]a]$" }, ["b"], ["]", "a", "ba]"]],
  [{ ...text, pattern: "^[]a[]+[^][]$" }, ["]a[b"], ["bb", "a["]],
  [{ ...text, pattern: "^[^][]+$" }, ["ab"], ["a]"]],
  [{ ...text, pattern: "^[^]*\\:[a-z]$" }, ["]\n:a"], ["a:1"]],
  [{ type: "object", patternProperties: { "^x\\-": text } }, [{ "x-a": "" }], [{ "x-a": [] }]],
  [{ type: "number", minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: false }, [1, 9], [0, 10]],
  [{ type: "number", maximum: 9, exclusiveMaximum: true, exclusiveMinimum: true }, [-1], [9]],
  [{ nullable: true, allOf: [text] }, [null, "a"], [[]]],
  [{ nullable: true, oneOf: [text, { type: "null" }] }, [null, "a"], [[]]],
  [{ ...text, nullable: true, enum: ["a"] }, [null, "a"], ["b"]],
  [{ ...text, nullable: true, allOf: [{ ...text, minLength: 1 }] }, [null, "a"], [""]],
  [{ nullable: true, const: "a" }, [null, "a"], ["b"]],
  [{ nullable: true }, [null, 1], []],
  [{ nullable: false, allOf: [text] }, ["a"], [[]]],
  [{ type: "object", properties: [], additionalProperties: [], required: {} }, [{ a: 1 }], [[]]],
  [{ type: "object", properties: { a: [] }, required: null, description: null }, [{ a: 1 }], [[]]],
  [{ type: "array", items: [], examples: "a" }, [[1]], [{}]],
  [{ type: "object", properties: { a: { required: true }, b: { required: false } } }, [{ a: 1 }], [{ b: 1 }]],
  [{ type: "object", required: ["a", "a"], id: "order" }, [{ a: 1 }], [{}]],
  [{ type: ["STRING", "int"], $async: true }, ["a", 1], [[]]],
  [{ type: "object", properties: { constructor: text } }, [{}], [{ constructor: [] }]],
])("%j", (schema, valid, invalid) => {
  const cases = [...valid.map((value) => [value, true]), ...invalid.map((value) => [value, false])];

  it("is enforced at any depth, and shown as standard JSON Schema", async () => {
    for (const [holding, holdingValue] of places) {
      const { validate, inputSchema } = toolOf(holding(schema));
      expect(standard.validateSchema(inputSchema)).toBe(true);
      for (const [value, ok] of cases) expect([value, (await validate(holdingValue(value))).ok]).toEqual([value, ok]);
    }
  });

  it("is enforced on an agent's output", async () => {
    const { read } = await outputSchemaOf(places[0][0](schema));
    for (const [v, ok] of cases) expect([v, (await read(JSON.stringify({ v }))).ok]).toEqual([v, ok]);
  });
});

const standard = new Ajv2020();

it("keeps a reference that leads through a nullable schema", async () => {
  const properties = { a: { nullable: true, allOf: [text] }, b: { $ref: "#/properties/a/allOf/0" } };
  expect((await toolOf({ properties }).validate({ a: null, b: null })).problems).toEqual(["b: must be string"]);
});

it("changes neither the given schema, nor data, nor fields that are named like keywords", () => {
  const data = { properties: [], nullable: true, id: null };
  const input = {
    type: "object",
    properties: { id: { ...text, nullable: true }, nullable: { default: data }, pattern: { const: data } },
  };
  expect(toolOf(input).inputSchema).toEqual(input);
  const given = { properties: [] };
  expect([toolOf(given).inputSchema, given]).toEqual([{ properties: {} }, { properties: [] }]);
});

it.each([
  "^[[:alpha:]]+$",
  "[[:^alpha:]]",
  "[[=a=]]",
  "[a-z&&[^b]]",
  "[a-z-[aeiou]]",
  "a{1, 3}",
  "\\b{start}a",
  "a++",
  "\\h",
  "(",
])("refuses the pattern %s, and does not guess its meaning", async (pattern) => {
  await expect(toolOf({ properties: { v: { pattern } } }).load()).rejects.toThrow("Invalid regular expression");
});
