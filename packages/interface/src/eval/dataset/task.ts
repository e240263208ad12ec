import { BelayError, type Evaluator, type Host, type Json, parseJson } from "@agent/contracts";
import { check, count, identifier } from "@agent/contracts/options";
import * as z from "zod";
import { importedEvaluators } from "../../config/references.ts";
import { evaluators } from "../../evaluators/evaluators.ts";
import { type Input, toMessages } from "../../options/run-input.ts";
import { userSchema } from "../../options/user.ts";
import type { Field } from "./fields.ts";

export type Fields = Partial<Record<Field, unknown>>;

export type Task = z.infer<typeof schema> & {
  id: string;
  line: number;
  /** A hash of all the fields in the row. */
  digest: string;
  input: Input;
  /** All of its checks but `status` and `rubric`. */
  evaluators: Evaluator[];
};

const text = z.preprocess((value) => (typeof value === "number" ? String(value) : value), z.string());
const lower = (value: unknown): unknown => (typeof value === "string" ? value.trim().toLowerCase() : value);
const names = z.preprocess(
  (value) => (typeof value === "string" ? value.split(/[\s,;|]+/).filter(Boolean) : value),
  z.array(text),
);

function yesOrNo(value: unknown): unknown {
  const word = String(lower(value));
  return /^(true|yes|y|1)$/.test(word) || (/^(false|no|n|0)$/.test(word) ? false : value);
}

const schema = z.object({
  id: text.pipe(identifier).optional(),
  data: z.json().optional(),
  scope: text.pipe(identifier).optional(),
  user: z.preprocess((value) => (typeof value === "object" ? value : { id: String(value) }), userSchema).optional(),
  mocks: z.record(z.string(), z.json()).default({}),
  approve: z.preprocess(yesOrNo, z.boolean().optional()),
  reply: z.json().optional(),
  status: z.preprocess(lower, z.enum(["done", "paused", "failed"]).default("done")),
  called: names.optional(),
  notCalled: names.optional(),
  arguments: z.record(z.string(), z.record(z.string(), z.json())).optional(),
  maxSteps: count.optional(),
  rubric: z.string().optional(),
  tags: z
    .preprocess((value) => (typeof value === "string" ? value.split(/\s*[,;|\n]\s*/) : value), z.array(text))
    .default([]),
});

/** What a cell's text stands for. Several texts are written as a JSON list, or on lines of their own. */
export function fromCell(field: Field, cell: string): unknown {
  if (/^(data|mocks|schema|arguments)$/.test(field) || (field === "user" && cell.startsWith("{"))) {
    // Spreadsheets curl quotes as they are typed.
    const value = parseJson(cell) ?? parseJson(cell.replace(/[\u201c\u201d\u201e]/g, '"'));
    if (value === undefined)
      throw new BelayError("invalid_input", `${field}: this is not valid JSON. Write it as in {"orderId": 7}.`);
    return value;
  }
  if (!/^(contains|excludes|called|notCalled|tags|check)$/.test(field)) return cell;
  const list: Json | undefined = cell.startsWith("[") ? parseJson(cell) : undefined;
  return list ?? (/^(contains|excludes|check)$/.test(field) ? cell.split(/\s*\n\s*/) : cell);
}

/**
 * Makes a task of its fields, and throws for one that cannot be used. The modules that `check` names are found
 * relative to `file`.
 */
export async function taskOf(
  fields: Fields,
  file: string,
  host: Host,
): Promise<Omit<Task, "id" | "line" | "digest"> & { id?: string }> {
  const known = check(schema, fields, "");
  if (fields.input === undefined) throw new BelayError("invalid_input", "it has no input. Give it one, or remove it.");
  const input = (typeof fields.input === "number" ? String(fields.input) : fields.input) as Input;
  toMessages(input);
  const { contains, excludes, equals, matches } = fields;
  const { called, notCalled, arguments: wanted, maxSteps } = known;
  const some = <Options extends object>(options: Options, make: (options: never) => Evaluator): Evaluator[] =>
    Object.values(options).some((value) => value !== undefined) ? [make(options as never)] : [];
  const all = [
    ...some({ called, notCalled, arguments: wanted }, evaluators.calls),
    ...some({ max: maxSteps }, evaluators.steps),
    ...some({ contains, excludes, equals, matches }, evaluators.rules),
    ...(fields.schema === undefined ? [] : [evaluators.schema(fields.schema as never)]),
  ];
  for (const reference of [fields.check ?? []].flat())
    all.push(...((await importedEvaluators(reference, file)) as Evaluator[]));
  for (const one of all) if ("load" in one) await one.load?.(host);
  return { ...known, input, evaluators: all };
}
