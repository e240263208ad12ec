import { expect, it } from "vitest";
import * as z from "zod";
import { check, given } from "./check.ts";
import { between, flag, limitsSchema, textual } from "./fields.ts";

const schema = z.strictObject({
  maxRows: between(1, 10),
  quiet: flag.optional(),
  tags: z.union([z.string(), z.array(textual(z.string()))]).optional(),
});

it("converts values as YAML and variables give them", () => {
  expect(check(schema, { maxRows: " 3", quiet: "false", tags: [80] }, "x")).toEqual({
    maxRows: 3,
    quiet: false,
    tags: ["80"],
  });
  expect(check(limitsSchema, { steps: undefined, depth: 0 }, "x")).toStrictEqual({ depth: 0 });
});

it.each([
  [{ max_rows: 1 }, 'there is no option "max_rows". Did you mean "maxRows"?'],
  [{ maxRows: 1, other: 1 }, 'there is no option "other". The options are: maxRows, quiet, tags.'],
  [{}, "maxRows: this is missing. Give a number."],
  [{ maxRows: "a-secret" }, "maxRows: this must be a number, not text."],
  [{ maxRows: 11 }, "maxRows: this must be at most 10."],
  [{ maxRows: 1, tags: ["a", {}] }, "tags[1]: this must be text, not a set of options."],
])("names the place and the fix for %j", (value, problem) => {
  const message = `Table: ${problem}`;
  expect(() => check(schema, value, "Table")).toThrow(expect.objectContaining({ code: "invalid_config", message }));
  expect(() => given(schema, value, "Table")).toThrow(expect.objectContaining({ code: "invalid_input", message }));
});
