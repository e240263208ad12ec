import * as z from "zod";

// Schemas for the kinds of field that the options of several layers share.

/** Also accepts a number written as text, as it comes from a variable, a command-line flag or a quoted YAML value. */
export const numeric = (schema: z.ZodNumber): z.ZodType<number> =>
  z.preprocess(
    (value) => (typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value.trim()) ? Number(value) : value),
    schema,
  );
/** A boolean, which may be written as the text "true" or "false". */
export const flag: z.ZodType<boolean> = z.preprocess(
  (value) => (value === "true" ? true : value === "false" ? false : value),
  z.boolean(),
);

/**
 * Also accepts a number or a boolean as text, because YAML does not read the values of `CI: true` and `PORT: 80` as
 * text.
 */
export const textual = (schema: z.ZodType<string>): z.ZodType<string> =>
  z.preprocess((value) => (typeof value === "number" || typeof value === "boolean" ? String(value) : value), schema);

/** A whole number from `least` to `most`, both included. */
export const between = (least: number, most: number): z.ZodType<number> =>
  numeric(z.int().min(least).max(most, `this must be at most ${most}.`));
export const count = numeric(z.int().min(1));
export const amount = numeric(z.number().min(0));
export const positive = numeric(z.number().positive());
export const pageLimit = between(1, 10_000);

/** The options of something that takes none. */
export const noOptions = z.strictObject(
  {},
  { error: (issue) => (issue.code === "unrecognized_keys" ? "it takes no options." : undefined) },
);

/** A user's implementation of a port: any object that has these methods. It is passed on as it is, not copied. */
export function port<T>(name: string, ...methods: (keyof T & string)[]): z.ZodType<T> {
  const fits = (value: unknown): boolean => methods.every((method) => typeof Object(value)[method] === "function");
  return z.custom<T>(fits, `this must be ${name}, with the method(s) ${methods.join(", ")}.`);
}

export function anyFunction<T>(): z.ZodType<T> {
  return z.custom<T>((value) => typeof value === "function", "this must be a function.");
}

/** A function that is simply called. A generator function is refused, since a call would run none of its body. */
export function callback<T>(): z.ZodType<T> {
  return anyFunction<T>().refine(
    (value) => !/GeneratorFunction$/.test(Object(value)[Symbol.toStringTag]),
    "a generator is not supported here. Give a plain or async function.",
  );
}

/** What is added to a session's or a run's name to make its id, if another scope or user had the name first. */
export const idSuffix = /~[0-9a-f]{20}$/;

const tooLong = "this must be at most 200 characters.";

/** A name or an id, such as an agent's or a session's. A suffix does not count toward its length. */
export const identifier = z
  .string()
  .min(1)
  .max(221, { error: tooLong, abort: true })
  .refine((text) => text.replace(idSuffix, "").length <= 200, tooLong)
  .refine((text) => text.isWellFormed() && !/\p{Cc}/u.test(text), "this must not hold control characters.");

export const limitsSchema = z
  .strictObject({
    steps: count,
    modelCalls: count,
    tokens: count,
    costUsd: positive,
    durationMs: positive,
    corrections: numeric(z.int().min(0)),
    repeats: count,
    depth: between(0, 100),
  })
  .partial()
  // Limits are merged by spreading, where an explicit undefined would erase the limit that it was meant to leave alone.
  .transform(withoutUndefined);

export function withoutUndefined<T extends object>(options: T): T {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as T;
}
