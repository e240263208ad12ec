import { type Access, BelayError, isNamedBy, isRecord, isSameJson, type Json, messageOf } from "@agent/contracts";
import { callback } from "@agent/contracts/options";
import * as z from "zod";

/** Each field that is given must match, and a list matches any of its items. */
export type Condition =
  | { scope?: string | readonly string[]; data?: Record<string, Json> }
  | ((run: { agent: string; scope?: string; data?: Json }) => boolean);

/** Tools go by name, and `*` stands for any text. A rule applies if `when` holds and `unless` does not. */
export type Permission = { allow?: readonly string[]; deny?: readonly string[]; when?: Condition; unless?: Condition };

export const toolNames: z.ZodType<readonly string[]> = z.preprocess(
  (value) => (typeof value === "string" ? [value] : value),
  z.array(z.string().min(1).max(200, "this must be at most 200 characters.")),
);

const scope = z.union([z.string(), z.number().transform(String)]);
const condition = z.union(
  [
    callback<Extract<Condition, CallableFunction>>(),
    z
      .strictObject({
        scope: z.union([scope, z.array(scope)], { error: "give a scope or a list of them." }).optional(),
        data: z.record(z.string(), z.json()).optional(),
      })
      .refine(({ scope, data }) => scope !== undefined || Object.keys(data ?? {}).length > 0, "give scope or data."),
  ],
  { error: "give { scope }, { data } or a function." },
);

export const permissionsSchema: z.ZodType<Permission[]> = z.preprocess(
  (value) => (isRecord(value) ? [value] : value),
  z.array(
    z
      .strictObject({ allow: toolNames, deny: toolNames, when: condition, unless: condition })
      .partial()
      .refine(({ allow, deny }) => allow || deny, "give allow or deny."),
  ),
);

/** Whether a run may use a tool. Every rule that applies must let it, so none can give back what another takes. */
export function permitted(rules: readonly Permission[], agent: string, access: Access): (tool: string) => boolean {
  const applying = rules.filter(
    ({ when, unless }) => (!when || holds(when, agent, access)) && !(unless && holds(unless, agent, access)),
  );
  return (tool) =>
    [...applying, { allow: access.tools }].every(
      ({ allow, deny = [] }: Permission) => (!allow || isNamedBy(allow, tool)) && !isNamedBy(deny, tool),
    );
}

function holds(condition: Condition, agent: string, { scope, data }: Access): boolean {
  if (typeof condition !== "function") {
    return (condition.scope === undefined || matches(condition.scope, scope)) && matches(condition.data ?? {}, data);
  }
  try {
    const verdict: unknown = condition({ agent, scope, data: structuredClone(data) });
    if (typeof verdict === "boolean") return verdict;
    if (verdict instanceof Promise) verdict.catch(() => {});
    throw new Error("it must return true or false, and cannot be async");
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
