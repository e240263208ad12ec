import { expect, it } from "vitest";
import { blankOf, canShow, fieldOf, roundedNumber } from "./fields.ts";

it.each([
  [
    { type: "integer", minimum: 0.5 },
    { type: "number", isInteger: true, min: 1 },
  ],
  [{ type: ["string", "null"] }, { type: "text", isNullable: true }],
  [
    { anyOf: [{ type: "boolean" }, { type: "null" }], title: "Gift" },
    { type: "boolean", isNullable: true, title: "Gift" },
  ],
  [
    { enum: ["a", 1] },
    {
      type: "choice",
      options: [
        { value: "a", label: '"a"' },
        { value: 1, label: "1" },
      ],
    },
  ],
  [{ oneOf: [{ const: "s", title: "Small" }, { const: "m" }] }, { options: [{ label: "Small (s)" }, { label: "m" }] }],
  [
    { type: "array", items: { $ref: "#/$defs/a~1b" }, $defs: { "a/b": { type: "string" } } },
    { item: { type: "text" } },
  ],
  [{ properties: { a: {} }, required: ["a"] }, { properties: [{ isRequired: true, field: { type: "json" } }] }],
])("makes a field of %j", (schema, field) => {
  expect(fieldOf(schema)).toMatchObject(field);
});

it.each([
  undefined,
  true,
  { type: "object" },
  { type: ["string", "number"] },
  { anyOf: [{ type: "string" }, { type: "number" }] },
  { type: "array", prefixItems: [{ type: "string" }], items: {} },
  { $ref: "https://example.com/schema" },
  { $ref: "#" },
])("falls back to JSON for %j", (schema) => {
  expect(fieldOf(schema).type).toBe("json");
});

it("makes a bounded form of a schema that refers to itself many times", () => {
  const properties = Object.fromEntries([..."abcdefghij"].map((name) => [name, { $ref: "#" }]));
  expect(JSON.stringify(fieldOf({ type: "object", properties })).length).toBeLessThan(50_000);
});

it("keeps text that a box would hide or change out of a text box", () => {
  const shown = ["two\nlines", "a\u202eb", "a\r\nb", 7, null].map((value) => canShow({ type: "text" }, value));
  expect(shown).toEqual([true, false, false, false, false]);
});

it("starts with the defaults of what is required, and leaves out the rest", () => {
  const properties = { a: { type: "integer", default: 3 }, b: { type: "boolean" }, c: { type: "boolean" } };
  expect(blankOf(fieldOf({ properties, required: ["a", "b"] }))).toEqual({ a: 3, b: undefined });
});

it("finds a typed number that has lost digits, and passes one that was there already", () => {
  const before = { id: 2 ** 60, lines: [{ cents: 1 }] };
  expect(roundedNumber({ ...before, lines: [{ cents: 2 ** 53 - 1 }] }, before)).toBeUndefined();
  expect(roundedNumber({ ...before, lines: [{ cents: -(2 ** 53) }] }, before)).toBe(-(2 ** 53));
  expect(roundedNumber(1e20, undefined)).toBe(1e20);
});
