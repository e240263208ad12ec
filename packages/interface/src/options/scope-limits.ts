import { identifier } from "@agent/contracts/options";
import * as z from "zod";
import { optionalFields } from "./fields.ts";

/** The fields `perScope` and `scopes`, each of which sets these limits for a scope. */
export function scopeLimitFields<Shape extends z.ZodRawShape>(limits: Shape) {
  const perScope = optionalFields(limits);
  const scopes = z.record(identifier, perScope, {
    error: ({ code }) =>
      code === "invalid_key" ? "a scope's name has 1 to 200 characters, and no control characters." : undefined,
  });
  return { perScope, scopes };
}
