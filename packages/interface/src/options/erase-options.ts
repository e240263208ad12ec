import { BelayError, type EraseOptions } from "@agent/contracts";
import { given, identifier } from "@agent/contracts/options";
import type { ErasureTarget } from "@agent/orchestration";
import * as z from "zod";

const schema = z.strictObject({ scope: identifier, user: identifier, unscoped: z.literal(true) }).partial();

/** Checks the options of `erase`. A value that is missing by mistake must never make it erase more. */
export function toErasureTarget(options: EraseOptions): ErasureTarget {
  const { scope, user, unscoped } = given(schema, options, "Erase options");
  if ("user" in options && user === undefined)
    throw refusal("user is undefined. Give the user's id, or leave the key out to erase the whole scope.");
  if (scope !== undefined && !unscoped) return { scope, user };
  if (scope !== undefined) throw refusal("give scope or unscoped, not both.");
  if (unscoped && user !== undefined) return { user };
  throw refusal("give a scope, or for a user whose runs have none, unscoped and that user.");
}

function refusal(problem: string): BelayError {
  return new BelayError("invalid_input", `Nothing was erased: ${problem}`);
}
