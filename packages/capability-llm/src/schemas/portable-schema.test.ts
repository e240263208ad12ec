import { expect, it } from "vitest";
import { geminiSchema } from "./gemini-schema.ts";
import { moonshotSchema } from "./moonshot-schema.ts";
import { portableSchema } from "./portable-schema.ts";
import { anthropicRules, openAiRules, strictSchema } from "./strict-schema.ts";

const object = (properties, required = []) => ({ type: "object", properties, required });
const text = { type: "string" };

it("offers the fields of every alternative at the root, and says which go together", () => {
  const oneOf = [
    object({ kind: { const: "a" }, x: text }, ["kind", "x"]),
    object({ kind: { const: "b" }, y: text }, ["kind"]),
  ];
  expect(portableSchema({ oneOf })).toEqual({
    ...object({ kind: { anyOf: [{ const: "a" }, { const: "b" }] }, x: text, y: text }, ["kind"]),
    description: 'Give one of these sets of fields: {kind="a", x} or {kind="b", y?}.',
  });
});

it("leaves alone fields and values that are named like keywords", () => {
  const schema = object({ $ref: text, nullable: text, definitions: { ...text, default: { $ref: "#" } } });
  expect(portableSchema(schema)).toEqual(schema);
});

it("stays small where writing out every reference would double it at each level", () => {
  const level = (at) => [
    `d${at}`,
    at === 40 ? text : object({ a: { $ref: `#/$defs/d${at + 1}` }, b: { $ref: `#/$defs/d${at + 1}` } }),
  ];
  const $defs = Object.fromEntries(Array.from({ length: 41 }, (_, at) => level(at)));
  expect(JSON.stringify(portableSchema({ $ref: "#/$defs/d0", $defs })).length).toBeLessThan(100_000);
});

it("tells Gemini in words what it cannot be told in keywords", () => {
  expect(
    geminiSchema(object({ code: { ...text, description: "The code.", pattern: "^A" }, on: { const: true } }))
      .properties,
  ).toEqual({
    code: { ...text, description: 'The code. (pattern: "^A")' },
    on: { description: "(enum: [true])" },
  });
});

it("makes optional fields nullable only where all must be required, and gives up on an open map", () => {
  const schema = object({ a: { ...text, minLength: 2 } });
  expect(strictSchema(schema, openAiRules)).toEqual({
    ...object({ a: { anyOf: [text, { type: "null" }] } }, ["a"]),
    additionalProperties: false,
  });
  expect(strictSchema(schema, anthropicRules)).toEqual({ ...object({ a: text }), additionalProperties: false });
  expect(strictSchema(object({ a: { type: "object" } }), openAiRules)).toBeUndefined();
});

it.each([
  "^(?!-)",
  "a(?=b)",
  "(?<=a)b",
  "(?<!a)b",
  "(?<n>a)",
  "(a)\\1",
  "\\p{L}",
  "[\\p{L}]",
  "\\u{1F600}",
  "\\\\(?=a)",
])("describes the pattern %s in words", (pattern) => {
  expect(portableSchema(object({ a: { ...text, pattern } })).properties.a).toEqual({
    ...text,
    description: `(pattern: ${JSON.stringify(pattern)})`,
  });
});

it.each(["^(?:\\d+|\\w)\\.$", "\\(?=", "[(?=]", "\\\\p", "[\\u4e00-\\u9fff\\]]"])("keeps the pattern %s", (pattern) => {
  const schema = object({ pattern: { ...text, pattern } });
  expect(portableSchema(schema)).toEqual(schema);
});

it("keeps recursion that can end", () => {
  const node = object({ next: { anyOf: [{ $ref: "#" }, { type: "null" }] } }, ["next"]);
  expect(portableSchema(node).$defs.shape1.required).toEqual(["next"]);
});

it.each([
  [
    { ...text, description: "A code.", anyOf: [{ minLength: 3 }, { const: "a" }] },
    {
      description: "A code.",
      anyOf: [
        { ...text, minLength: 3 },
        { ...text, enum: ["a"] },
      ],
    },
  ],
  [
    { ...object({ a: text }), oneOf: [{ required: ["a"] }, { required: ["b"] }] },
    { anyOf: [object({ a: text }, ["a"]), object({ a: text, b: {} }, ["b"])] },
  ],
  [{ type: ["string", "null"], maxLength: 2 }, { anyOf: [{ ...text, maxLength: 2 }, { type: "null" }] }],
  [
    { enum: ["a", 1] },
    {
      anyOf: [
        { ...text, enum: ["a"] },
        { type: "number", enum: [1] },
      ],
    },
  ],
  [
    { ...text, format: "date" },
    { ...text, description: '(format: "date")' },
  ],
])("tells Moonshot the same in its own subset (%#)", (given, expected) => {
  expect(moonshotSchema(object({ v: given })).properties.v).toEqual(expected);
});

it("stays small where copying fields into each alternative would double it at each level", () => {
  const level = (inner) => ({ ...object({ inner, b: text }), anyOf: [{ required: ["inner"] }, { required: ["b"] }] });
  const sent = moonshotSchema(portableSchema(Array.from({ length: 60 }).reduce(level, text)));
  expect([Object.keys(sent.properties), JSON.stringify(sent).length < 100_000]).toEqual([["inner", "b"], true]);
});
