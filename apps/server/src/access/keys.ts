import { hash } from "node:crypto";
import { BelayError, type Caller } from "@agent/contracts";
import type { ServerOptions } from "@agent/interface/host";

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
  const all = master ? [...keys, { name: "BELAY_API_KEY", key: master, scope: undefined, can: allPermissions }] : keys;
  for (const { key, name, scope, can = ["run", "read"] as const } of all) {
    if (!key) throw new BelayError("invalid_config", `The key "${name}" has no value. Set its variable, or remove it.`);
    const other = callers.get(hash("sha256", key));
    if (other)
      throw new BelayError(
        "invalid_config",
        `The keys "${other.name}" and "${name}" have the same value. Give each its own.`,
      );
    callers.set(hash("sha256", key), { name, scope, can });
  }
  return callers;
}

export function callerFor(keys: Keys, headers: Headers): Caller | undefined {
  const [, key] = /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "") ?? [];
  return key === undefined ? undefined : keys.get(hash("sha256", key));
}
