import { randomUUID } from "node:crypto";
import { expect, it, vi } from "vitest";
import * as z from "zod";
import * as mini from "zod/mini";
import { toolRegistry } from "../registry.ts";
import { attemptTask } from "../task.fixture.ts";
import { tool } from "../tool.ts";
import { outputSchemaOf } from "./output-schema.ts";

const toolOf = (input, more = {}) => tool({ name: "t", description: "d", input, execute() {}, ...more });
const iso = "2030-01-31T09:00:00.000Z";
const date = new Date(iso);

/** Prepares a call, and executes its stored arguments with a new tool, as after an approval and a restart. */
async function call(input, written) {
  const execute = vi.fn();
  const attempt = (action, json, fingerprint) => {
    const tools = toolRegistry([toolOf(input, { needsApproval: true, execute })]);
    return attemptTask(action, { tool: "t", arguments: JSON.stringify(json), fingerprint }, { tools });
  };
  const { output: prepared, error } = await attempt("prepare", written);
  if (prepared) await attempt("execute", prepared.input, prepared.fingerprint);
  return { received: execute.mock.lastCall?.[0], prepared, error };
}

const tagged = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("time"), at: z.date() }),
  z.object({ kind: z.literal("place"), at: z.string() }),
]);

it.each([
  [z.date(), iso, date],
  [z.date(), "2030-01-31T10:00+01:00", date],
  [z.date(), "2030-01-31", new Date("2030-01-31T00:00:00Z")],
  [z.coerce.date(), iso, date],
  [z.coerce.date(), "Jan 31 2030 09:00 GMT", date],
  [z.instanceof(Date), iso, date],
  [z.date().nullable(), null, null],
  [z.date().optional(), null, undefined],
  [z.date().default(date), undefined, date],
  [z.date().prefault(date), undefined, date],
  [z.date().catch(date), "soon", date],
  [z.date().transform((due) => due.getUTCFullYear()), iso, 2030],
  [z.preprocess((text) => text.trim(), z.date()), ` ${iso}`, date],
  [z.array(z.object({ due: z.date().readonly() })), [{ due: iso }], [{ due: date }]],
  [z.tuple([z.string()], z.date()), [iso, iso], [iso, date]],
  [z.record(z.string(), z.date()), { a: iso }, { a: date }],
  [z.object({}).catchall(z.date()), { a: iso }, { a: date }],
  [z.object({ a: z.date() }).and(z.object({ b: z.bigint() })), { a: iso, b: "1" }, { a: date, b: 1n }],
  [z.array(z.union([z.date(), z.string()])), [iso, "soon"], [date, "soon"]],
  [tagged, { kind: "time", at: iso }, { kind: "time", at: date }],
  [tagged, { kind: "place", at: iso }, { kind: "place", at: iso }],
  [z.bigint(), "18446744073709551616", 2n ** 64n],
  [z.int64(), 7, 7n],
  [z.coerce.bigint(), "7", 7n],
  [z.bigint().default(7n), undefined, 7n],
  [z.set(z.date()), [iso], new Set([date])],
  [z.map(z.string(), z.set(z.int())), { a: ["1"] }, new Map([["a", new Set([1])]])],
  [z.map(z.int(), z.date()), [[1, iso]], new Map([[1, date]])],
  [z.instanceof(URL), "https://example.com/a", new URL("https://example.com/a")],
  [z.custom((value) => value === "a"), "a", "a"],
  [mini.date(), iso, date],
])("gives the tool the type that its schema asks for (%#)", async (v, written, expected) => {
  const { received, prepared } = await call(z.object({ v, ref: z.string().default(randomUUID) }), { v: written });
  expect(received).toEqual({ v: expected, ref: prepared.input.ref });
});

it.each([
  [z.date(), "soon", /v: .*expected an ISO date/],
  [z.date(), "2030-02-30", /expected an ISO date/],
  [z.date(), "2030-01-31T09:00:00", /with an offset/],
  [z.date(), undefined, /v: .*expected date/],
  [z.date().max(new Date(0)), iso, /v: Too big/],
  [z.object({ a: z.date(), b: z.date() }).refine(({ a, b }) => a < b, "a first"), { a: iso, b: iso }, /v: a first/],
  [z.bigint(), "1.5", /expected a whole number/],
  [z.set(z.int()).min(2), [1, 1], /v: Too small/],
  [z.custom((value) => value === "a", "only a"), "b", /v: only a/],
])("tells the model what is wrong with such a value (%#)", async (v, written, message) => {
  expect((await call(z.object({ v }), { v: written })).error.message).toMatch(message);
});

it("shows the model JSON types, with their descriptions", () => {
  const input = z.object({
    due: z.date().describe("When."),
    since: z.date().default(() => new Date(Date.now() - 60_000)),
    ids: z.set(z.bigint()).describe("Which.").optional(),
  });
  expect(toolOf(input).inputSchema).toEqual({
    type: "object",
    properties: {
      due: { type: "string", format: "date-time", description: "When." },
      since: { type: "string", format: "date-time" },
      ids: { type: "array", items: { type: "string", pattern: "^-?\\d+$" }, description: "Which." },
    },
    required: ["due"],
  });
});

it("takes a schema of zod/mini", async () => {
  expect((await call(mini.object({ n: mini.int() }), { n: "1" })).received).toEqual({ n: 1 });
});

const lazy = z.lazy(() => z.object({ due: z.date().optional(), kids: z.array(lazy.describe("child")) }));
const byGetter = z.object({
  due: z.date().optional(),
  get kids() {
    return z.array(byGetter.describe("child"));
  },
});

it.each([lazy, byGetter])("follows a recursive schema to any depth (%#)", async (node) => {
  const tree = (due) => ({ kids: [{ kids: [{ due, kids: [] }] }] });
  expect((await call(node, tree(iso))).received).toEqual(tree(date));
  expect((await call(node, tree("soon"))).error.message).toContain("kids.0.kids.0.due: ");
  expect(JSON.stringify(toolOf(node).inputSchema)).toContain('"description":"child"');
});

it("takes a recursive schema for an agent's output", async () => {
  const node = z.lazy(() => z.object({ kids: z.array(node.describe("child")) }));
  const { read } = await outputSchemaOf(node);
  expect(await read('{"kids":[{"kids":[]}]}')).toEqual({ ok: true, value: { kids: [{ kids: [] }] } });
  expect((await read('{"kids":[{}]}')).ok).toBe(false);
});

it("names the cure for a schema that it cannot take", async () => {
  const endless = () => z.object({ kids: z.array(z.lazy(endless)) });
  expect(() => toolOf(endless())).toThrow(/recursion never ends.*constant/);
  expect(() => toolOf(z.object({ a: z.object({ b: z.instanceof(RegExp) }) }))).toThrow(/input: a\.b: .*transform\(\)/);
  await expect(outputSchemaOf(z.object({ due: z.date() }))).rejects.toThrow(/due: .*z\.iso\.datetime\(\)/);
});
