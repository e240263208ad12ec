import fc from "fast-check";
import { expect, it } from "vitest";
import * as z from "zod";
import { readArguments } from "./read-arguments.ts";

const read = (field, json) => readArguments(`{"v":${json}}`, z.toJSONSchema(z.object({ v: field }), { io: "input" })).v;

const tagged = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("count"), n: z.int() }),
  z.object({ kind: z.literal("label"), n: z.string() }),
]);
const tree = z.object({
  n: z.int(),
  get children() {
    return z.array(tree);
  },
});

it.each([
  [z.int(), '"5"', 5],
  [z.number(), '"5.50"', 5.5],
  [z.boolean(), '"True"', true],
  [z.string(), "7", "7"],
  [z.array(z.int()), '"[\\"1\\", 2]"', [1, 2]],
  [z.tuple([z.string(), z.int()]), '[1, "2"]', ["1", 2]],
  [z.record(z.string(), z.int()), '{"a": "1"}', { a: 1 }],
  [z.int().nullable(), '"5"', 5],
  [z.literal([1, 2]), '"2"', 2],
  [z.int().optional(), "null", undefined],
  [tagged, '{"kind":"count","n":"5"}', { kind: "count", n: 5 }],
  [tree, '{"n":"1","children":[{"n":"2","children":"[]"}]}', { n: 1, children: [{ n: 2, children: [] }] }],
])("converts without loss where the schema asks (%#)", (field, json, expected) => {
  expect(read(field, json)).toEqual(expected);
});

it.each([
  [z.int(), '"3-5"'],
  [z.int(), '"5.5"'],
  [z.int(), '"007"'],
  [z.int(), '""'],
  [z.int(), '"9007199254740993"'],
  [z.number(), '"1,000"'],
  [z.number(), '"1e-999"'],
  [z.int(), "null"],
  [z.int(), "true"],
  [z.boolean(), '"yes"'],
  [z.boolean(), "1"],
  [z.string(), "1.10"],
  [z.string(), '"[1]"'],
  [z.array(z.string()), '"fruit"'],
  [z.union([z.int(), z.string()]), '"5"'],
  [z.int().nullish(), "null"],
  [z.unknown(), '"5"'],
  [tagged, '{"kind":"label","n":"5"}'],
])("leaves alone what is valid or would be a guess (%#)", (field, json) => {
  expect(read(field, json)).toEqual(JSON.parse(json));
});

it("reads empty and twice-encoded arguments", () => {
  const schema = { type: "object", properties: { days: { type: "integer" } } };
  expect(readArguments(" ", schema)).toEqual({});
  expect(readArguments(JSON.stringify('{"days":"2"}'), schema)).toEqual({ days: 2 });
});

it("refuses a number that would be rounded, cut JSON and endless nesting", () => {
  expect(() => read(z.number(), "12345678901234567891")).toThrow(/too large to be read exactly/);
  expect(read(z.string(), '"12345678901234567891 [[["')).toBe("12345678901234567891 [[[");
  expect(() => readArguments('{"b":23', {})).toThrow(SyntaxError);
  expect(() => read(z.unknown(), `${"[".repeat(99)}${"]".repeat(99)}`)).toThrow(/nested/);
});

it("keeps __proto__ as plain data", () => {
  const value = readArguments('{"__proto__":{"admin":true}}', { type: "object" });
  expect([value.admin, Object.keys(value)]).toEqual([undefined, ["__proto__"]]);
});

it("never changes arguments that are already valid", () => {
  const leaf = fc.constantFrom(z.string(), z.int(), z.number(), z.boolean(), z.null(), z.unknown(), z.enum(["1", "a"]));
  const { field } = fc.letrec((tie) => ({
    field: fc.oneof(
      { maxDepth: 3 },
      leaf,
      tie("field").map((inner) => z.array(inner)),
      fc.tuple(tie("field"), tie("field")).map((pair) => z.union(pair)),
      fc.tuple(tie("field"), tie("field")).map(([a, b]) => z.object({ a, b: b.optional() })),
    ),
  }));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom("1", 1, 1.5, "true", true, null, "[1]", "a"),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.record({ a: tie("value"), b: tie("value") }, { noNullPrototype: true }),
    ),
  }));
  fc.assert(
    fc.property(field, value, (schema, input) => {
      fc.pre(schema.safeParse(input).success);
      expect(read(schema, JSON.stringify(input))).toEqual(input);
    }),
    { seed: 2, numRuns: 1000 },
  );
});
