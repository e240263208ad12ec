import { check } from "./check.ts";
import { gathered } from "./members.ts";
import { applyProfile } from "./profiles.ts";
import { type RuntimeOptions, runtimeSchema } from "./runtime-options.ts";

/** Validated, with every member listed and the profile laid over them. */
export function prepared(options: RuntimeOptions): RuntimeOptions {
  const checked = check(runtimeSchema, options, "createRuntime");
  return applyProfile({ ...checked, agents: gathered(checked.agents) });
}
