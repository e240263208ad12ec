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
