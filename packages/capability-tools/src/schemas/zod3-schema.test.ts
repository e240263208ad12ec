import { randomUUID } from "node:crypto";
import { describe, expect, it } from "vitest";
import * as subpath from "zod/v3";
import * as late from "zod-3";
import * as early from "zod-3-early";
import { inputSchemaOf } from "./input-schema.ts";
import { outputSchemaOf } from "./output-schema.ts";

describe.each([
  ["3.23", early],
  ["3.25", late],
  ["zod/v3", subpath],
])("zod %s", (_, z) => {
  it("shows the model a JSON Schema that agrees with zod on each sample", async () => {
    const tree = z.object({ name: z.string(), children: z.lazy(() => z.array(tree)).optional() });
    const tagged = (kind, value) => z.object({ kind: z.literal(kind), value });
    const fields = [
      z.string().min(2).max(3),
      z.string().regex(/^a/),
      z.string().email(),
      z.number().int().gt(1).lte(7),
      z.number().multipleOf(7).finite(),
      z.boolean().nullable(),
      z.enum(["a", "ab"]).optional(),
      z.nativeEnum({ 7: "Seven", Seven: 7, A: "a" }),
      z.literal(7).or(z.literal("a")).default("a"),
      z.string().array().nonempty().max(1).readonly(),
      z.tuple([z.string(), z.number()]),
      z.tuple([z.string()]).rest(z.string()),
      z.record(z.string()),
      z.object({ name: z.string() }).strict(),
      z.object({}).catchall(z.string()),
      z.object({ name: z.string() }).and(z.object({ kind: z.string() })),
      z.discriminatedUnion("kind", [tagged("a", z.number()), tagged("b", z.string())]),
      z.string().transform(Number).pipe(z.any()).brand(),
      z.unknown(),
      tree,
    ];
    const samples = [
      ...[undefined, null, true, 1, 7, 7.5, 14, "a", "ab", "Seven", "a@b.co", [], ["a"], ["a", "b"], ["a", 1], {}],
      ...[{ name: "a" }, { name: "a", kind: "b" }, { kind: "a", value: 1 }, { kind: "b", value: 1 }],
      ...[
        { name: "a", children: [{ name: "b" }] },
        { name: "a", children: [{ name: 1 }] },
      ],
    ];
    for (const field of fields) {
      const schema = z.object({ field });
      const { inputSchema } = inputSchemaOf(schema);
      const shown = inputSchemaOf(inputSchema);
      await shown.load();
      for (const sample of samples) {
        const input = sample === undefined ? {} : { field: structuredClone(sample) };
        expect((await shown.validate(input)).ok, JSON.stringify([inputSchema, input])).toBe(
          schema.safeParse(input).success,
        );
      }
    }
  });

  it("validates with zod's own defaults, refinements and types", async () => {
    const { inputSchema, validate } = inputSchemaOf(
      z.object({
        id: z.string().default(randomUUID),
        count: z.number().default(1).describe("How many."),
        at: z.date(),
        tags: z.set(z.bigint()),
        code: z.string().refine(async (code) => code !== "bad", "Not that code"),
      }),
    );
    expect(inputSchema.required).toEqual(["at", "tags", "code"]);
    expect(inputSchema.properties.id).toEqual({ type: "string" });
    expect(inputSchema.properties.count).toEqual({ type: "number", default: 1, description: "How many." });
    const input = { at: "2030-01-02T03:04:05Z", tags: [7], code: "good" };
    expect((await validate(input)).value).toMatchObject({ count: 1, at: new Date(input.at), tags: new Set([7n]) });
    expect(await validate({ ...input, code: "bad" })).toEqual({ ok: false, problems: ["code: Not that code"] });
  });

  it("refuses by name what a model cannot write, or an output cannot hold", async () => {
    expect(() => inputSchemaOf(z.object({ a: z.object({ b: z.function() }) }))).toThrow('"a.b" is a ZodFunction');
    await expect(outputSchemaOf(z.object({ at: z.date() }))).rejects.toThrow('"at" is a ZodDate');
    const endless = () => z.object({ next: z.lazy(endless).optional() });
    expect(() => inputSchemaOf(endless())).toThrow("a new schema at each level");
    expect(() => inputSchemaOf({ city: z.string() })).toThrow("wrap the fields in z.object");
  });
});
