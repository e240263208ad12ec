import type { RetryPolicy, TaskError } from "@agent/contracts";
import type { Retry } from "../../core/events.ts";
import type { Environment } from "../../core/feature.ts";
import type { Attempts } from "../../core/state.ts";

/** A server that asks for a longer wait fails the run instead, which can be resumed when the time has come. */
export const longestServerWaitMs = 600_000;

/**
 * How long to wait after the failure numbered `failures`, or undefined if there is to be no retry. `draw` is from 0 to
 * 1.
 */
export function retryDelay(error: TaskError, failures: number, policy: RetryPolicy, draw: number): number | undefined {
  const asked = error.retryAfterMs ?? 0;
  if (error.class !== "transient" || failures >= policy.attempts || asked > longestServerWaitMs) return undefined;
  const ceiling = Math.min(policy.maxMs, policy.baseMs * 2 ** Math.min(failures - 1, 30));
  // The jitter is added to a server's wait too, or all who were refused together would return together.
  const jitter = (ceiling / 2) * draw;
  return Math.ceil(Math.max(asked, ceiling / 2) + jitter);
}

/**
 * When to try again after one more failure, with the random number that decided it. Undefined if it is time to give up.
 */
export function nextRetry(
  error: TaskError,
  { failed }: Attempts,
  policy: RetryPolicy,
  env: Environment,
): Retry | undefined {
  const draw = env.random();
  const delay = retryDelay(error, failed + 1, policy, draw);
  return delay === undefined ? undefined : { retryAt: env.now + delay, draw };
}
