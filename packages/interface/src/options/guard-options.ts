import type { Middleware } from "@agent/contracts";
import * as z from "zod";
import { type Permission, permissionsSchema } from "../guards/permissions.ts";

/** On a runtime, these cover every agent, besides its own. */
export type GuardOptions = {
  middleware?: readonly Middleware[];
  /** Which tools a run may use. One that it may not is neither offered nor run. */
  permissions?: Permission | readonly Permission[];
};

const hooks = ["onInput", "beforeModel", "afterModel", "beforeTool", "afterTool", "onOutput"];

export function isMiddleware(value: unknown): value is Middleware {
  return typeof value === "object" && hooks.some((hook) => typeof Object(value)[hook] === "function");
}

/** A misspelt hook would never be called, and so would let everything through. */
function faultOf(value: unknown): string | undefined {
  const own = Object(value) as Record<string, unknown>;
  const isPlain = Object.getPrototypeOf(own) === Object.prototype;
  const keys = [...Object.keys(own), ...(isPlain ? [] : Object.getOwnPropertyNames(Object.getPrototypeOf(own) ?? {}))];
  const stray = keys.find((key) => /^(on|before|after)[A-Z_]/.test(key) && !hooks.includes(key));
  if (typeof value === "object" && stray) return `there is no hook "${stray}". The hooks are: ${hooks.join(", ")}.`;
  const broken = hooks.find((hook) => own[hook] !== undefined && typeof own[hook] !== "function");
  if (broken) return `${broken} must be a function.`;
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
