// Replies and errors modelled on public bug reports (`source`), each with a model-labelled right result.
import * as z from "zod";

export { default as errors } from "./fixtures/errors.json" with { type: "json" };
export { default as replies } from "./fixtures/replies.json" with { type: "json" };

/** The input of each tool that the replies call. */
export const inputs = {
  get_weather: z.object({ city: z.string(), days: z.int().optional(), units: z.enum(["c", "f"]).optional() }),
  list_cities: z.object({}),
  save_note: z.object({ title: z.string(), tags: z.array(z.string()), pinned: z.boolean().optional() }),
};

/** The replies that are read as calls here, and whose arguments or tool the tools' layer then converts or refuses. */
export const settledByValidation = [
  "qwen-xml-after-lead-in",
  "double-encoded",
  "integer-and-boolean-as-strings",
  "array-as-string",
  "null-for-optional",
  "null-for-required",
  "non-number-for-integer",
  "malformed-json",
  "unknown-tool",
];
