import { type Access, BelayError, isNamedBy, isRecord, isSameJson, messageOf, synchronous } from "@agent/contracts";
import type { Condition, Permission } from "../options/guard-options.ts";

/**
 * Gives a test of whether a run may use a tool. Every rule that applies must allow the tool, so no rule can give back
 * what another has denied.
 */
export function permitted(rules: readonly Permission[], agent: string, access: Access): (tool: string) => boolean {
  const applying = rules.filter(
    // A rule can only take tools away, so where the user is not known, it is safe to apply it.
    ({ when, unless }) =>
      (!when || (holds(when, agent, access) ?? true)) && !(unless && (holds(unless, agent, access) ?? false)),
  );
  return (tool) =>
    [...applying, { allow: access.tools }].every(
      ({ allow, deny = [] }: Permission) => (!allow || isNamedBy(allow, tool)) && !isNamedBy(deny, tool),
    );
}

/** Undefined if that depends on the run's user, and the run has none. */
function holds(condition: Condition, agent: string, { scope, user, data }: Access): boolean | undefined {
  if (typeof condition !== "function") {
    if (condition.scope !== undefined && !matches(condition.scope, scope)) return false;
    if (!matches(condition.data ?? {}, data)) return false;
    return condition.user === undefined || (user && matches(condition.user, user));
  }
  try {
    const verdict: unknown = synchronous(condition({ agent, scope, ...structuredClone({ user, data }) }));
    if (typeof verdict === "boolean") return verdict;
    throw new Error("it must return true or false");
  } catch (cause) {
    const message = `A permission rule of agent "${agent}" failed, so no tool may run: ${messageOf(cause)}. Fix it, then resume.`;
    throw new BelayError("guard_failed", message, { cause });
  }
}

/** A list on either side matches by any item, so that `roles: admin` finds `roles: ["admin", "staff"]`. */
function matches(wanted: unknown, actual: unknown): boolean {
  if (Array.isArray(wanted)) return wanted.some((one) => matches(one, actual));
  if (Array.isArray(actual)) return actual.some((one) => matches(wanted, one));
  if (!isRecord(wanted)) return isSameJson(wanted, actual);
  return Object.entries(wanted).every(([key, value]) => matches(value, isRecord(actual) ? actual[key] : undefined));
}
