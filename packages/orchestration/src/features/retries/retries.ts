import type { Json, RetryPolicy, RunError, TaskError } from "@agent/contracts";
import { failing } from "../../core/command.ts";
import type { EventOf, ModelEvents, NewEvent, PricedModel } from "../../core/events.ts";
import type { Environment, Feature } from "../../core/feature.ts";
import { hasVendorData, withoutVendorData } from "../../core/history.ts";
import { type Run, type SessionState, withConversation, withRun } from "../../core/state.ts";
import { longestServerWaitMs, nextRetry } from "./backoff.ts";

// A model request that fails is tried again with backoff, then on the run's next model, and then the run fails.

export type RetryRun = Run & {
  /**
   * Set once the run has left its first model. `givenUp` has the models that failed in this step, with their errors'
   * codes.
   */
  fallback?: Readonly<{ index: number; givenUp: readonly { model: string; code: string }[] }>;
  /** What the agent's model function chose for this run. It outlasts the run's config, which a pause drops. */
  route?: Json;
};

export type ModelFailure = NewEvent<Pick<ModelEvents, "model.failed">>;

export const retries: Feature = {
  on: {
    "run.started": activated,
    "run.continued": activated,
    "run.resumed": (state, run: RetryRun, _event, before) =>
      // The model may be what failed, so it is chosen afresh.
      before.run.phase === "failed" ? withRun(state, run, { route: undefined, ...stepForgotten(run) }) : state,
    "model.replied": (state, run: RetryRun) => (run.fallback ? withRun(state, run, stepForgotten(run)) : state),
    "model.failed": failed,
  },
};

/** The place of the model in use among the run's models. */
export function modelIndex({ fallback }: RetryRun): number {
  return fallback?.index ?? 0;
}

export function modelInUse(run: Run): PricedModel | undefined {
  return run.config?.models[modelIndex(run)];
}

/** The events for a failed attempt: with the time of the next, with the next model, or with the end of the run. */
export function afterModelFailure(
  { conversation }: SessionState,
  run: RetryRun,
  failure: ModelFailure,
  policy: RetryPolicy,
  env: Environment,
): NewEvent[] {
  const { error } = failure;
  // Recording this failure strips vendors' signatures from the history, so this immediate retry happens at most once.
  const canStrip = error.code === "stale_reasoning" && hasVendorData(conversation.history);
  const retry = canStrip ? { retryAt: env.now } : nextRetry(error, run.model, policy, env);
  if (retry) return [{ ...failure, ...retry }];
  const fallback = fallbackFor(run, error);
  if (fallback !== undefined) return [{ ...failure, retryAt: env.now, fallback }];
  return [failure, ...failing(run, finalError(run, error))];
}

/**
 * A run that goes on starts from its first model, which may have recovered. The current code may also list other
 * models.
 */
function activated(state: SessionState, run: RetryRun): SessionState {
  const route = run.config?.route;
  if (modelIndex(run) === 0) return route === run.route ? state : withRun(state, run, { route });
  const model = { started: run.model.started, failed: 0, running: false };
  return withRun(state, run, { route, fallback: undefined, model });
}

function stepForgotten({ fallback }: RetryRun): Partial<RetryRun> {
  return { fallback: fallback && { ...fallback, givenUp: [] } };
}

function failed(state: SessionState, run: RetryRun, event: EventOf<"model.failed">): SessionState {
  const { error, retryAt, fallback, learnt } = event;
  // After an overflow a smaller request is made. That is another request, so no attempt is used up.
  if (learnt) return state;
  if (fallback !== undefined) {
    const givenUp = [...(run.fallback?.givenUp ?? []), { model: modelInUse(run)?.name ?? "", code: error.code }];
    return withRun(state, run, { fallback: { index: nextIndex(run), givenUp }, model: { ...run.model, failed: 0 } });
  }
  const failures = run.model.failed + (error.code === "cancelled" ? 0 : 1);
  const next = withRun(state, run, { model: { ...run.model, failed: failures, retryAt } });
  const strips = error.code === "stale_reasoning" && retryAt !== undefined;
  return strips ? withConversation(next, { history: withoutVendorData(state.conversation.history) }) : next;
}

/** A run stays on its fallback. When that fails in a later step, the list starts again from the first model. */
function nextIndex(run: Run): number {
  return (modelIndex(run) + 1) % (run.config?.models.length ?? 1);
}

/**
 * Only an outage or a spent quota leads to a fallback. A bad key or request is a mistake, which another model would
 * hide.
 */
function fallbackFor(run: RetryRun, error: TaskError): string | undefined {
  const models = run.config?.models ?? [];
  const isOutage = error.class === "transient" || /^(quota_exceeded|model_unavailable|model_error)$/.test(error.code);
  const hasUntried = (run.fallback?.givenUp.length ?? 0) + 1 < models.length;
  return isOutage && hasUntried ? models[nextIndex(run)]?.name : undefined;
}

function finalError(
  { model: { failed }, fallback }: RetryRun,
  { code, message, retryAfterMs = 0 }: TaskError,
): RunError {
  const remarks = [message];
  if (retryAfterMs > longestServerWaitMs) {
    remarks.push(`The server asks for a wait of ${Math.ceil(retryAfterMs / 60_000)} minutes.`);
  } else if (failed > 0) remarks.push(`Tried ${failed + 1} times.`);
  for (const { model, code } of fallback?.givenUp ?? []) remarks.push(`Before it, "${model}" failed (${code}).`);
  return { code, message: remarks.join(" ") };
}
