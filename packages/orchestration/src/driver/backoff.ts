import type { RetryPolicy, TaskError } from "@agent/contracts";

/** A server that asks for a longer wait fails the run instead, which can be resumed when the time has come. */
export const longestServerWaitMs = 600_000;

/** How long to wait after the failure numbered `failures`, or undefined if there is to be no retry. */
export function retryDelay(
  error: TaskError,
  failures: number,
  policy: RetryPolicy,
  random: number,
): number | undefined {
  const asked = error.retryAfterMs ?? 0;
  if (error.class !== "transient" || failures >= policy.attempts || asked > longestServerWaitMs) return undefined;
  const ceiling = Math.min(policy.maxMs, policy.baseMs * 2 ** Math.min(failures - 1, 30));
  // The jitter is added to a server's wait too, or all who were refused together would return together.
  const jitter = (ceiling / 2) * random;
  return Math.ceil(Math.max(asked, ceiling / 2) + jitter);
}
