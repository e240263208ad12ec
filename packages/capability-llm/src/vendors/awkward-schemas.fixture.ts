// Schemas with something that a vendor refuses: recursion, a union at the root, a tuple or a reference.
import * as z from "zod";

export const tree = z.object({
  name: z.string().regex(/^\w+$/),
  get children() {
    return z.array(tree);
  },
});

export const action = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("refund"), cents: z.int().positive() }),
  z.object({ kind: z.literal("note"), text: z.string(), at: z.tuple([z.number(), z.number()]).optional() }),
]);

export const referred = {
  $ref: "#/definitions/Order%20Line",
  definitions: {
    "Order Line": { properties: { sku: { $ref: "#/definitions/Sku" }, tags: { type: "array" } }, required: ["sku"] },
    Sku: { const: "a" },
  },
};

/** Output schemas, each with a value that fits it. */
export const awkwardOutputs = [
  [tree, { name: "a", children: [] }],
  [action, { kind: "note", text: "x" }],
  [z.array(tree), [{ name: "a", children: [] }]],
  [z.record(z.string(), z.int()), { a: 1 }],
  [z.object({ any: z.unknown(), list: z.array(z.email()).max(2).nullable() }), { any: [1], list: null }],
  [z.enum(["yes", "no"]), "yes"],
];

const text = { type: "string" };

/** Fields in the forms that some vendor refuses, as MCP servers and generators of schemas write them. */
export const oddFields = [
  true,
  false,
  z.toJSONSchema(z.hostname()),
  z.toJSONSchema(z.emoji()),
  z.toJSONSchema(z.iso.date()),
  { ...text, pattern: "a+", maxLength: 5_000 },
  { ...text, pattern: "^[0-9]{1,5000}$" },
  { type: "array", items: { ...text, pattern: "(?<!x)y" } },
  { ...text, pattern: String.raw`^(?<quote>['"]).*\k<quote>$` },
  { type: "object", patternProperties: { "^(?!_)": text }, additionalProperties: false },
  { type: "object", propertyNames: { pattern: "^(?=a)" } },
  { type: "array", items: [text, true], additionalItems: false },
  { type: "array", prefixItems: [text], items: false },
  { type: "number", minimum: 0, exclusiveMinimum: true, exclusiveMaximum: false },
  { ...text, required: true, description: null },
  { enum: ["a", 1, null, {}] },
  { ...text, enum: ["a", null], nullable: true },
  { enum: [] },
  { enum: Array.from({ length: 1_001 }, (_, at) => `v${at}`) },
  { type: ["string", "integer"], minLength: 1, minimum: 1 },
  { ...text, anyOf: [{ minLength: 3 }, { type: "string", anyOf: [{ const: "a" }, { const: "b" }] }] },
  { type: ["array", "boolean"], anyOf: [{ type: "array", items: text }, { type: "boolean" }] },
  { type: "object", properties: { a: text }, anyOf: [{ required: ["a"] }, { required: ["b"] }] },
  { type: "object", properties: { required: text, anyOf: text, $ref: text, "": text } },
  { dependencies: { a: ["b"], c: { properties: { $d: { $ref: "#/properties/v" } } } } },
  { $ref: "#/properties/v" },
  { type: "object", properties: { next: { $ref: "#/properties/v", description: "Next." } }, required: ["next"] },
  { $ref: "https://schemas.example/other.json" },
  Array.from({ length: 40 }).reduce((inner) => ({ type: "object", properties: { inner } }), text),
  { type: "object", properties: Object.fromEntries(Array.from({ length: 3_001 }, (_, at) => [`k${at}`, text])) },
];
