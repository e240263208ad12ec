import {
  type AssistantPart,
  type ExecutionResult,
  estimateMessages,
  type ModelTask,
  type RunError,
  type Secrets,
  type TaskError,
  textOf,
} from "@agent/contracts";
import { compact, type Summary } from "../context/compact.ts";
import { windowAfter, windowKey } from "../context/window.ts";
import type { Draft } from "../journal/draft.ts";
import type { NewEvent } from "../journal/events.ts";
import type { ModelPlan } from "../journal/manifest.ts";
import { nextChoice } from "../machine/apply-model.ts";
import { hasVendorData } from "../machine/history.ts";
import { requestTokens } from "../machine/size.ts";
import { expected, type Run } from "../machine/state.ts";
import { longestServerWaitMs, retryDelay } from "./backoff.ts";
import { type Finished, stop } from "./finished.ts";

const cancelled: TaskError = { class: "fatal", code: "cancelled", message: "Cancelled." };

/** The journal would replace a credential in a call's arguments, and a call must never run with other arguments than its own. */
export function withoutSecretCalls(result: ExecutionResult, secrets: Secrets): ExecutionResult {
  if (result.status !== "success" || result.output.type !== "reply") return result;
  const { content } = result.output;
  if (!content.some((part) => part.type === "call" && secrets.foundIn(part.arguments))) return result;
  const problem = {
    code: "credential_in_call",
    message: "A call held a configured credential, so nothing ran. Leave it out.",
  };
  return { ...result, output: { ...result.output, content: content.filter((part) => part.type !== "call"), problem } };
}

/** A reply, another attempt, the next model, or the end of the run. */
export function afterModel(
  { state, now, ids, random }: Pick<Draft, "state" | "now" | "ids" | "random">,
  run: Run,
  { task, result, streamed, asks, unsent, retracts }: Finished & { task: ModelTask },
  { model, windows }: { model?: ModelPlan; windows: Map<string, number> },
): NewEvent[] {
  const { usage } = result;
  const isStopping = run.phase === "finalizing";
  const retraction: NewEvent[] = streamed ? [{ type: "text.retracted", run: run.id }] : [];
  if (result.status === "success" && result.output.type === "reply" && !isStopping) {
    const { content: parts, finish, problem, modelVersion, value } = result.output;
    const content = parts.map((part): AssistantPart => (part.type === "call" ? { ...part, id: ids.call() } : part));
    const reply = { step: run.steps + 1, content, finish, problem, modelVersion, value };
    if (asks?.hook === "afterModel")
      return [...retraction, { type: "guard.held", run: run.id, held: { ...asks, reply }, usage }];
    return [
      ...(content.length === 0 || retracts ? retraction : []),
      { type: "model.replied", run: run.id, ...reply, usage },
    ];
  }
  if (asks?.hook === "beforeModel" && !isStopping) return [{ type: "guard.held", run: run.id, held: asks, usage }];

  const error = result.status === "success" ? cancelled : result.error;
  const failure = { type: "model.failed", run: run.id, error, usage, unsent } as const;
  if (isStopping) return [...retraction, failure];
  if (error.code === "context_overflow" && model) {
    const key = windowKey(model);
    const before = state.windows[key] ?? windows.get(key) ?? model.contextWindow;
    const isPass = run.consolidation !== undefined;
    const refused = isPass ? estimateMessages(task.input.messages) : requestTokens(state, run);
    const window = windowAfter(before, error.contextWindow, refused);
    if (error.contextWindow !== undefined) windows.set(key, error.contextWindow);
    // A pass is sized by the window, so only a smaller window gives a smaller request.
    const mayShrink = !isPass || window < (before ?? Infinity);
    if (mayShrink) return [...retraction, { ...failure, retryAt: now, learnt: { model: key, window } }];
  }
  // Recording this strips the signatures, so it can happen only once.
  const canStrip = error.code === "stale_reasoning" && hasVendorData(state.history);
  const delay = canStrip ? 0 : retryDelay(error, run.model.failed + 1, task.retry, random());
  if (delay !== undefined) return [...retraction, { ...failure, retryAt: now + delay }];
  const fallback = fallbackFor(run, error);
  if (fallback !== undefined) return [...retraction, { ...failure, retryAt: now, fallback }];
  return [...retraction, failure, ...stop(run, givingUp(run, error))];
}

/** A call that closing aborted is made again, but what it had used still counts. */
export function afterClosing({ task, result }: Finished): NewEvent[] {
  if (task.kind !== "model" || result.status === "success" || result.usage.inputTokens === undefined) return [];
  const run = task.contextRef.runId;
  return [
    { type: "text.retracted", run },
    { type: "model.failed", run, error: result.error, usage: result.usage },
  ];
}

/** A summary is tried once. If it fails in any way, rules write it. */
export function afterSummary(draft: Draft, run: Run, { result }: Finished): NewEvent[] {
  const { usage } = result;
  if (run.phase === "finalizing") return [{ type: "model.failed", run: run.id, error: cancelled, usage }];
  const reply = result.status === "success" && result.output.type === "reply" ? result.output : undefined;
  const error: TaskError | undefined =
    result.status === "success" ? reply?.problem && { class: "correctable", ...reply.problem } : result.error;
  const summary: Summary = reply && !error ? { method: "model", text: textOf(reply.content) } : { method: "rules" };
  const event = compact(draft.seenBy(run), run, expected(run.model.summarizing, "a cut"), summary, (text) =>
    draft.artifact(text),
  );
  return [{ ...event, usage, error, modelVersion: reply?.modelVersion }];
}

/** Only for an outage or a spent quota. A bad key or request is a mistake, which another model would hide. */
function fallbackFor(run: Run, error: TaskError): string | undefined {
  const models = run.terms?.models ?? [];
  const isOutage = error.class === "transient" || /^(quota_exceeded|model_unavailable|model_error)$/.test(error.code);
  const hasUntried = (run.model.givenUp?.length ?? 0) + 1 < models.length;
  return isOutage && hasUntried ? models[nextChoice(run)]?.name : undefined;
}

function givingUp({ model: { failed, givenUp = [] } }: Run, { code, message, retryAfterMs = 0 }: TaskError): RunError {
  const remarks = [message];
  if (retryAfterMs > longestServerWaitMs) {
    remarks.push(`The server asks for a wait of ${Math.ceil(retryAfterMs / 60_000)} minutes.`);
  } else if (failed > 0) remarks.push(`Tried ${failed + 1} times.`);
  for (const { model, code } of givenUp) remarks.push(`Before it, "${model}" failed (${code}).`);
  return { code, message: remarks.join(" ") };
}
