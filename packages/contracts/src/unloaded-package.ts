import { BelayError, messageOf } from "./error.ts";

/** The error for a dependency that did not load. These are the ones that cannot go into an application's bundle. */
export function unloadedPackage(name: string, cause: unknown): BelayError {
  const reason = messageOf(cause).split("\n")[0];
  const advice = `Install it beside your program. If that is bundled, mark ${name} as external.`;
  return new BelayError("invalid_config", `The package ${name} did not load (${reason}). ${advice}`, { cause });
}
