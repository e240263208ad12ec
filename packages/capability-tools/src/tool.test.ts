import { expect, it } from "vitest";
import * as z from "zod";
import { toolRegistry } from "./registry.ts";
import { tool } from "./tool.ts";

const base = { name: "t", description: "d", execute: () => "" };

it("is a write with a minute's timeout unless told otherwise", () => {
  expect(tool(base)).toMatchObject({ effect: "write", timeoutMs: 60_000, inputSchema: { type: "object" } });
});

it.each([
  [{ efect: "read" }, /no option "efect"; the options are .*effect/],
  [{ effect: "delete" }, /effect: /],
  [{ name: "two words" }, /name: use up to 128/],
  [{ execute: undefined }, /execute: /],
  [{ input: z.string() }, /wrap it/],
  [{ input: { id: z.string() } }, /wrap the fields in z.object/],
  [{ input: z.object({ when: z.symbol() }) }, /input: when: Symbols cannot be represented/],
])("refuses bad options (%#)", (options, message) => {
  expect(() => tool({ ...base, ...options })).toThrow(message);
});

it("validates by JSON Schema, with its formats and defaults", async () => {
  const properties = {
    email: { type: "string", format: "email" },
    units: { enum: ["c", "f"], default: "c" },
    pair: { type: "array", items: [{ type: "string" }, { type: "integer" }] },
  };
  const { validate } = tool({ ...base, input: { type: "object", properties, additionalProperties: false } });
  expect(await validate({ email: "a@b.example" })).toEqual({ ok: true, value: { email: "a@b.example", units: "c" } });
  expect((await validate({ email: "a", units: "k", pair: ["a", "b"], more: 1 })).problems).toEqual([
    'must NOT have additional properties ("more")',
    'email: must match format "email"',
    'units: must be equal to one of the allowed values (["c","f"])',
    "pair.1: must be integer",
  ]);
});

it("reports a JSON Schema that is not valid when it loads", async () => {
  const broken = tool({ ...base, input: { type: "object", properties: { a: { type: "text" } } } });
  await expect(broken.load()).rejects.toThrow(/Tool "t" is not valid: input: schema is invalid/);
});

it("refuses two tools of one name", () => {
  expect(() => toolRegistry([tool(base), tool(base)])).toThrow(/Two tools are named "t"/);
});
