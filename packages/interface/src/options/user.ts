import { type Json, messageOf, type User } from "@agent/contracts";
import { identifier } from "@agent/contracts/options";
import * as z from "zod";
import { asJson } from "./as-json.ts";

// A user is copied for every hook and tool call, and stored with every run, so it is kept small.
const mostRoles = 100;
const longestAttributes = 16_000;

const attributes = z.unknown().transform((value, context): Json => {
  try {
    const json = asJson(value, "this");
    if (JSON.stringify(json).length <= longestAttributes) return json;
    context.addIssue(`this must be at most ${longestAttributes} characters of JSON. Let a tool look up the rest.`);
  } catch (error) {
    context.addIssue(messageOf(error));
  }
  return z.NEVER;
});

/** Checks a user, wherever one comes in, and gives a copy that the journal can hold. */
export const userSchema: z.ZodType<User> = z.strictObject(
  {
    id: identifier,
    roles: z.array(identifier).max(mostRoles, `give at most ${mostRoles} roles.`).optional(),
    attributes: attributes.optional(),
  },
  {
    error: ({ code }) => (code === "invalid_type" ? 'give a user such as { id: "ann", roles: ["staff"] }.' : undefined),
  },
);
