import { tool, z } from "../index.ts";

export * from "@agent/capability-llm/fakes";

/** A read whose description is its name, and which gives back its input. */
export const echo = (name, input = z.object({ city: z.string(), days: z.int().optional() }), more = {}) =>
  tool({ name, description: name, input, effect: "read", execute: (args) => args, ...more });
