import { isRecord, type Json, type Middleware, type User } from "@agent/contracts";
import { callback } from "@agent/contracts/options";
import * as z from "zod";
import { optionalFields } from "./fields.ts";

type Names = string | readonly string[];

/**
 * When a permission rule applies. Each field that is given must match, and a list matches if any of its items does.
 * A client chooses `data`, so ask `user` who they are. A rule that asks about `user` applies to a run that has none.
 */
export type Condition =
  | {
      scope?: Names;
      user?: { id?: Names; roles?: Names; attributes?: Record<string, Json> };
      data?: Record<string, Json>;
    }
  | ((run: { agent: string; scope?: string; user?: User; data?: Json }) => boolean);

/** A rule that names tools, with `*` for any text. It applies if `when` holds and `unless` does not. */
export type Permission = { allow?: readonly string[]; deny?: readonly string[]; when?: Condition; unless?: Condition };

export const toolNames: z.ZodType<readonly string[]> = z.preprocess(
  (value) => (typeof value === "string" ? [value] : value),
  z.array(z.string().min(1).max(200, "this must be at most 200 characters.")),
);

const name = z.union([z.string(), z.number().transform(String)]);
const names = (noun: string): z.ZodType<Names> =>
  z.union([name, z.array(name).min(1)], { error: `give ${noun} or a list of them.` });
const fields = z.record(z.string(), z.json());
const isFilled = (record = {}): boolean => Object.keys(record).length > 0;
const user = optionalFields({ id: names("an id"), roles: names("a role"), attributes: fields }).refine(
  ({ id, roles, attributes }) => id !== undefined || roles !== undefined || isFilled(attributes),
  "give id, roles or attributes.",
);
const condition = z.union(
  [
    callback<Extract<Condition, CallableFunction>>(),
    z
      .strictObject({
        scope: z.union([name, z.array(name)], { error: "give a scope or a list of them." }).optional(),
        user: user.optional(),
        data: fields.optional(),
      })
      .refine(({ scope, user, data }) => scope !== undefined || user || isFilled(data), "give scope, user or data."),
  ],
  { error: "give { scope }, { user }, { data } or a function." },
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
