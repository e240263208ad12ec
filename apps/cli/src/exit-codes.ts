import type { Outcome } from "@agent/contracts";

export const exitCodes = { done: 0, failed: 1, usage: 2, paused: 3, cancelled: 130 } satisfies Record<
  Outcome["status"] | "usage",
  number
>;

const usageErrors = new Set([
  "usage",
  "invalid_config",
  "invalid_input",
  "invalid_store",
  "missing_key",
  "not_supported",
  "secret_in_name",
  "unknown_agent",
]);

/**
 * The exit code for a thrown error: 2 if the command line or the config is wrong, and 1 if a valid command was refused
 * or failed.
 */
export function exitCodeFor(errorCode: string): number {
  return usageErrors.has(errorCode) ? exitCodes.usage : exitCodes.failed;
}
