import type * as z from "zod";
import { clip } from "../clip.ts";
import { BelayError } from "../error.ts";
import { isRecord } from "../json.ts";

type Issue = z.core.$ZodIssue;

/**
 * Validates what a user gave, and returns the parsed value. Otherwise it throws a `BelayError` that starts with
 * `subject` and names the option and the fix. The error never repeats a value, which may be a credential.
 */
export function check<T>(schema: z.ZodType<T>, value: unknown, subject: string, code = "invalid_config"): T {
  const result = schema.safeParse(value, { error: reword, reportInput: true });
  if (result.success) return result.data;
  // A misspelt key is usually also the reason that another is missing.
  const issues = result.error.issues.flatMap((issue) => closest(issue, []));
  const first = issues.find((issue) => issue.code === "unrecognized_keys") ?? issues[0];
  const where = (first?.path ?? [])
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`))
    .join("");
  throw new BelayError(code, `${subject}: ${where === "" ? "" : `${where.replace(/^\./, "")}: `}${first?.message}`);
}

/** `check` for the argument of a call rather than for config. Its error has the code `invalid_input`. */
export function given<T>(schema: z.ZodType<T>, value: unknown, subject: string): T {
  return check(schema, value, subject, "invalid_input");
}

/**
 * The subject of an error about options that are not checked yet: `Agent "shop"`, or just `Agent` if they have no name.
 */
export function subjectOf(kind: string, options: { name?: unknown } | undefined): string {
  return typeof options?.name === "string" ? `${kind} "${options.name}"` : kind;
}

/**
 * Gives an issue its full path. A union's issue is replaced by those of the first alternative whose type the value has.
 */
function closest(issue: Issue, prefix: PropertyKey[]): Issue[] {
  const path = [...prefix, ...issue.path];
  const fitting =
    issue.code === "invalid_union"
      ? issue.errors.filter(
          (branch) =>
            !branch.some(({ code, path }) => path.length === 0 && /invalid_type|invalid_value|custom/.test(code)),
        )
      : [];
  return fitting[0] ? fitting[0].flatMap((inner) => closest(inner, path)) : [{ ...issue, path }];
}

/** Belay's words for zod's issues, for a schema that runs another by itself. */
export function reword(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "unrecognized_keys": {
      const key = clip(issue.keys[0] ?? "", 200);
      const known = Object.keys((issue.inst as z.ZodObject).shape);
      const meant = known.find((name) => isTypoOf(key, name));
      return `there is no option "${key}". ${meant ? `Did you mean "${meant}"?` : `The options are: ${known.join(", ")}.`}`;
    }
    case "invalid_type": {
      const expected = nouns[issue.expected] ?? issue.expected;
      if (issue.input === undefined || issue.input === null) return `this is missing. Give ${expected}.`;
      return `this must be ${expected}, not ${nounFor(issue.input)}.`;
    }
    case "invalid_value":
      return `this must be one of: ${issue.values.join(", ")}.`;
    case "too_small":
      if (issue.origin !== "number") return "this must not be empty.";
      return `this must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}.`;
    default:
      return undefined;
  }
}

const nouns: Record<string, string> = {
  nonoptional: "a value",
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a set of options",
  record: "a set of options",
  function: "a function",
};

function nounFor(value: unknown): string {
  if (typeof value === "number" && !Number.isInteger(value)) return String(value);
  return nouns[Array.isArray(value) ? "array" : isRecord(value) ? "object" : typeof value] ?? typeof value;
}

/** Whether two names are equal apart from case, separators and one run of up to two letters. */
export function isTypoOf(written: string, name: string): boolean {
  const [a = "", b = ""] = [written, name].map((text) => text.toLowerCase().replace(/[-_ ]/g, ""));
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  for (let back = 1; same < Math.min(a.length, b.length) && a.at(-back) === b.at(-back); back++) same++;
  return same >= 2 && Math.max(a.length, b.length) - same <= 2;
}
