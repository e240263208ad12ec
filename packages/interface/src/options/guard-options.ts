import { isRecord, type Json, type Middleware } from "@agent/contracts";
import { callback } from "@agent/contracts/options";
import * as z from "zod";

/** When a permission rule applies. Each field that is given must match, and a list matches if any of its items does. */
export type Condition =
  | { scope?: string | readonly string[]; data?: Record<string, Json> }
  | ((run: { agent: string; scope?: string; data?: Json }) => boolean);

/** A rule that names tools, with `*` for any text. It applies if `when` holds and `unless` does not. */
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

const permissionsSchema: z.ZodType<Permission[]> = z.preprocess(
  (value) => (isRecord(value) ? [value] : value),
  z.array(
    z
      .strictObject({ allow: toolNames, deny: toolNames, when: condition, unless: condition })
      .partial()
      .refine(({ allow, deny }) => allow || deny, "give allow or deny."),
  ),
);

/** On a runtime, these options cover every agent, in addition to the agent's own. */
export type GuardOptions = {
  /**
   * Guards and hooks of your own, run in order. Each can pass, change, block or ask about what it sees. Default: none.
   */
  middleware?: readonly Middleware[];
  /** Which tools a run may use. Any other tool is neither offered nor run. Default: all of them. */
  permissions?: Permission | readonly Permission[];
};

const hooks = ["onInput", "beforeModel", "afterModel", "beforeTool", "afterTool", "onOutput"];

export function isMiddleware(value: unknown): value is Middleware {
  return typeof value === "object" && hooks.some((hook) => typeof Object(value)[hook] === "function");
}

/**
 * What is wrong with a middleware, if anything. A misspelt hook is refused, since it would never be called and so
 * would let everything through.
 */
function faultOf(value: unknown): string | undefined {
  const own = Object(value) as Record<string, unknown>;
  const isPlain = Object.getPrototypeOf(own) === Object.prototype;
  const keys = [...Object.keys(own), ...(isPlain ? [] : Object.getOwnPropertyNames(Object.getPrototypeOf(own) ?? {}))];
  const unknown = keys.find((key) => /^(on|before|after)[A-Z_]/.test(key) && !hooks.includes(key));
  if (typeof value === "object" && unknown) return `there is no hook "${unknown}". The hooks are: ${hooks.join(", ")}.`;
  const broken = hooks.find((hook) => own[hook] !== undefined && !callback().safeParse(own[hook]).success);
  if (broken) return `${broken} must be a function, and not a generator.`;
  if (!isMiddleware(value))
    return `this is not middleware. Call a guard, as in guards.personalData(), or give an object with one of: ${hooks.join(", ")}.`;
  return own.stream && own.stream !== true && typeof own.stream !== "function"
    ? "stream must be true or a function."
    : undefined;
}

export const guardOptions = {
  middleware: z
    .array(z.custom<Middleware>((value) => !faultOf(value), { error: ({ input }) => faultOf(input) }))
    .optional(),
  permissions: permissionsSchema.optional(),
};
