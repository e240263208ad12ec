import { randomUUID } from "node:crypto";
import { jsonSchema, zodSchema } from "ai";
import { expect, it } from "vitest";
import * as z from "zod";
import * as z3 from "zod/v3";
import { tool } from "../tool.ts";
import { outputSchemaOf } from "./output-schema.ts";

const toolOf = (input) => tool({ name: "t", description: "d", input, execute() {} });
const count = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };

it("unwraps the AI SDK's jsonSchema()", async () => {
  for (const wrapped of [jsonSchema(count), jsonSchema(() => count)]) {
    expect(toolOf(wrapped).inputSchema).toEqual(count);
    expect((await toolOf(wrapped).validate({})).problems).toEqual(["must have required property 'n'"]);
    expect(await (await outputSchemaOf(wrapped)).read('{"n":"2"}')).toEqual({ ok: true, value: { n: 2 } });
  }
});

it("applies both the schema of jsonSchema() and its validate function", async () => {
  const halve = async ({ n }) =>
    n % 2 === 1 ? { success: false, error: new Error("n must be even") } : { success: true, value: { half: n / 2 } };
  const { validate } = toolOf(jsonSchema(count, { validate: halve }));
  expect(await validate({ n: 4 })).toEqual({ ok: true, value: { half: 2 } });
  expect((await validate({ n: 3 })).problems).toEqual(["n must be even"]);
  expect((await validate({})).problems).toEqual(["must have required property 'n'"]);
});

it.each([z, z3])("unwraps the AI SDK's zodSchema(), with its checks and transforms (%#)", async (zod) => {
  const code = zod.string().refine((text) => text !== "x", "not x");
  const { inputSchema, validate } = toolOf(zodSchema(zod.object({ code: code.transform((text) => text.length) })));
  expect(inputSchema.properties).toEqual({ code: { type: "string" } });
  expect(await validate({ code: "abc" })).toEqual({ ok: true, value: { code: 3 } });
  expect((await validate({ code: "x" })).problems).toEqual(["code: not x"]);
});

it("leaves the verdict to the zod schema in zodSchema(), and hides its generated defaults", async () => {
  const made = toolOf(zodSchema(z.object({ code: z.string().regex(/^a$/i), ref: z.string().default(randomUUID) })));
  expect((await made.validate({ code: "A" })).value).toEqual({ code: "A", ref: expect.any(String) });
  expect(made.inputSchema.properties.ref).toEqual({ type: "string" });
});

it.each([
  [jsonSchema(Promise.resolve(count)), /jsonSchema\(\) was given a promise/],
  [Promise.resolve(count), /of the type Promise/],
  [() => count, /of the type Function/],
  [new Map(), /of the type Map/],
  [[], /of the type Array/],
  [new (class Order {})(), /of the type Order/],
  [{ "~standard": { validate: (value) => ({ value }) } }, /no JSON Schema form/],
  [{ city: "string" }, /"city" is not a keyword/],
  [{ city: { type: "string" } }, /"city" is not a keyword/],
  [{ name: "t", description: "d", parameters: count }, /"name" is not a keyword/],
  [{ type: "object", properties: { city: z.string() } }, /"city" is of the type ZodString/],
  [{ type: "object", properties: { city: { pattern: /a/ } } }, /"pattern" is of the type RegExp/],
  [{ type: "object", properties: { city: jsonSchema(count) } }, /"city" is a schema of the AI SDK/],
  [{ type: "object", properties: { city: String } }, /"city" is of the type Function/],
])("refuses by name what is not a schema (%#)", async (input, message) => {
  expect(() => toolOf(input)).toThrow(message);
  await expect(outputSchemaOf(input)).rejects.toThrow(message);
});

it("gives a tool the Date, bigint, Set and Map that zodSchema() of zod 3 asks for", async () => {
  const iso = "2030-01-02T03:04:05Z";
  const date = new Date(iso);
  const fields = {
    at: z3.date().min(new Date(0)),
    text: z3.string().datetime(),
    either: z3.array(z3.union([z3.date(), z3.literal("never")])),
    id: z3.bigint(),
    days: z3.map(z3.string(), z3.set(z3.date())),
  };
  const { validate } = toolOf(zodSchema(z3.object(fields)));
  const given = { at: iso, text: iso, either: [iso, "never"], id: 7, days: [["a", [iso]]] };
  const value = { at: date, text: iso, either: [date, "never"], id: 7n, days: new Map([["a", new Set([date])]]) };
  expect(await validate(given)).toEqual({ ok: true, value });
  expect((await validate({ ...given, at: "1960-01-02T03:04:05Z" })).problems[0]).toMatch(/^at: Date must be greater/);
});

it("names the cure for a date in zodSchema() of zod 4", () => {
  expect(() => toolOf(zodSchema(z.object({ at: z.date() })))).toThrow(/Date cannot.*without zodSchema\(\)/);
});
