import { hash } from "node:crypto";
import { BelayError, type Caller } from "@agent/contracts";
import { check, type ServerOptions, userSchema } from "@agent/interface/host";
import * as z from "zod";

/**
 * Callers by the hash of their key. Looking up a hash, and not the key, keeps timing from revealing anything about a
 * key.
 */
export type Keys = ReadonlyMap<string, Caller>;

export const allPermissions = ["run", "read", "answer", "admin"] as const;

/** The config's keys, and `BELAY_API_KEY`. Throws if one is unset or repeated. */
export function keysOf({ keys = [] }: ServerOptions): Keys {
  const master = process.env.BELAY_API_KEY?.trim();
  const callers = new Map<string, Caller>();
  const all: typeof keys = master ? [...keys, { name: "BELAY_API_KEY", key: master, can: allPermissions }] : keys;
  for (const { key, name, scope, user, can = ["run", "read"] as const } of all) {
    if (!key) throw new BelayError("invalid_config", `The key "${name}" has no value. Set its variable, or remove it.`);
    if (can.includes("chat") && !user) throw new BelayError("invalid_config", chatNeedsUser(name));
    const other = callers.get(hash("sha256", key));
    if (other)
      throw new BelayError(
        "invalid_config",
        `The keys "${other.name}" and "${name}" have the same value. Give each its own.`,
      );
    callers.set(hash("sha256", key), { name, scope, user, can });
  }
  return callers;
}

function chatNeedsUser(name: string): string {
  return `The key "${name}" has the permission chat and no user, so no session can be its own. Give it a user, as in { id: "ann" }.`;
}

export function callerFor(keys: Keys, headers: Headers): Caller | undefined {
  const [, key] = /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "") ?? [];
  return key === undefined ? undefined : keys.get(hash("sha256", key));
}

const callerSchema = z
  .looseObject({ can: z.array(z.string()), user: userSchema.nullish() })
  .superRefine((caller, { addIssue }) => {
    // A caller with no scope reaches every scope, so a misspelt one must not be passed over.
    const meant = Object.keys(caller).find((key) => /^(scopes?|scope_?id|tenant(_?id)?)$/i.test(key));
    if (meant && !("scope" in caller))
      addIssue({
        code: "custom",
        message: `it has "${meant}" and no scope, so it would reach every scope. Give scope.`,
      });
  });

/** Checks what an application's `authenticate` function returned, unless that was a refusal. */
export function checkedCaller(caller: Caller | undefined): Caller | undefined {
  if (!caller) return undefined;
  const { user } = check(callerSchema, caller, "What authenticate returned");
  const { name, scope, can } = caller;
  if (can.includes("chat") && !user) throw new BelayError("forbidden", chatNeedsUser(name));
  return { name, scope, user: user ?? undefined, can };
}
