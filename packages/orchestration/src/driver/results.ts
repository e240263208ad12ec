import type {
  AssistantPart,
  ExecutionResult,
  RunError,
  Secrets,
  TaskError,
  TaskUnit,
  ToolTask,
} from "@agent/contracts";
import { newId } from "../ids.ts";
import type { NewEvent } from "../journal/events.ts";
import { isGoingOn } from "../machine/apply-doubts.ts";
import { type Call, findCall, findDoubt, findRun, type Run, type SessionState } from "../machine/state.ts";
import { failure } from "../machine/wording.ts";
import { longestServerWaitMs, retryDelay } from "./backoff.ts";
import { findingOf } from "./findings.ts";
import { type Stragglers, shortestVouchMs } from "./stragglers.ts";

/** `streamed`: deltas were shown for this attempt. */
export type Finished = { task: TaskUnit; result: ExecutionResult; streamed: boolean; startedAt: number };

/** What a result means for the journal. This is where the three classes of error are told apart. */
export function eventsFor(state: SessionState, finished: Finished, now: number, stragglers: Stragglers): NewEvent[] {
  const { task, result } = finished;
  const run = findRun(state, task.contextRef.runId);
  if (!run) return [];
  if (task.kind === "model") return afterModel(run, finished, now);
  const call = findCall(run, task.input.callId);
  // Meanwhile the run may have stopped, or a late result or a person may have settled the call.
  if (!call || call.status === "finished" || (task.action !== "execute" && !isGoingOn(run))) return [];
  if (task.action === "prepare" && call.status !== "new") return [];
  if (task.action !== "reconcile") return afterTool(run, call, task, result, { now, stragglers });

  const doubt = findDoubt(state, call.idempotencyKey);
  if (!doubt?.next || doubt.next.step === "ask" || doubt.attempt !== task.attempt) return [];
  // It looked before a person allowed the retry, or before the attempt ended, and is asked again.
  if (doubt.next.step === "retry" && finished.startedAt < (doubt.runningUntil ?? 0)) return [];
  const finding = findingOf(doubt, result, finished.startedAt, now);
  return [{ type: "tool.reconciled", run: run.id, call: call.id, tool: call.tool, finding }];
}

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

function afterModel(run: Run, { task, result, streamed }: Finished, now: number): NewEvent[] {
  const { usage } = result;
  const isStopping = run.phase === "finalizing";
  if (result.status === "success" && result.output.type === "reply" && !isStopping) {
    const { content: parts, finish, problem, modelVersion } = result.output;
    const content = parts.map((part): AssistantPart => (part.type === "call" ? { ...part, id: newId.call() } : part));
    return [{ type: "model.replied", run: run.id, step: run.steps + 1, content, finish, problem, modelVersion, usage }];
  }

  const error: TaskError =
    result.status === "success" ? { class: "fatal", code: "cancelled", message: "Cancelled." } : result.error;
  const failures = run.model.failed + 1;
  const delay = isStopping ? undefined : retryDelay(error, failures, task.retry, Math.random());
  const events: NewEvent[] = streamed ? [{ type: "text.retracted", run: run.id }] : [];
  events.push({
    type: "model.failed",
    run: run.id,
    error,
    usage,
    retryAt: delay === undefined ? undefined : now + delay,
  });
  return delay === undefined ? [...events, ...stop(run, givingUp(error, failures))] : events;
}

function afterTool(
  run: Run,
  call: Call,
  task: ToolTask,
  result: ExecutionResult,
  { now, stragglers }: { now: number; stragglers: Stragglers },
): NewEvent[] {
  const about = { run: run.id, call: call.id, tool: call.tool };
  const finish = { type: "tool.finished", ...about, durationMs: result.usage.durationMs } as const;
  if (result.status === "success") {
    const { output } = result;
    if (output.type === "result") return [{ ...finish, result: { content: output.content, isError: false } }];
    if (output.type !== "prepared") throw new Error(`A tool task gave the output "${output.type}".`);
    const { type: _, ...prepared } = output;
    return [{ type: "tool.prepared", ...about, prepared }];
  }

  const { error } = result;
  const mayHaveHappened = task.action === "execute" && call.prepared?.effect !== "read" && !error.noEffect;
  if (mayHaveHappened && call.prepared?.effect === "write") {
    if (result.status !== "failure" || error.class !== "correctable") {
      const reason = result.status === "timeout" ? "timeout" : "failure";
      const runningUntil = stragglers.has(call.idempotencyKey) ? now + shortestVouchMs : undefined;
      return [{ type: "tool.doubted", ...about, reason, error, runningUntil }];
    }
    const text = `${error.message}\nThe call failed part-way, so it may have taken effect. Check before you repeat it.`;
    return [{ ...finish, result: failure(text), mark: "uncertain" }];
  }
  if (error.class === "fatal") return [{ type: "tool.failed", ...about, error }, ...stop(run, error)];

  const delay = retryDelay(error, call.attempts.failed + 1, task.retry, Math.random());
  if (delay !== undefined) return [{ type: "tool.failed", ...about, error, retryAt: now + delay }];
  const mark = task.action === "prepare" ? "invalid" : mayHaveHappened ? "uncertain" : undefined;
  return [{ ...finish, result: failure(error.message), mark }];
}

/** Nothing, if the run is already stopping for another reason. */
function stop(run: Run, { code, message }: RunError): NewEvent[] {
  if (run.phase === "finalizing") return [];
  return [{ type: "run.stopping", run: run.id, ending: { status: "failed", error: { code, message } } }];
}

function givingUp({ code, message, retryAfterMs = 0 }: TaskError, failures: number): RunError {
  if (retryAfterMs > longestServerWaitMs) {
    return { code, message: `${message} The server asks for a wait of ${Math.ceil(retryAfterMs / 60_000)} minutes.` };
  }
  return { code, message: failures > 1 ? `${message} Tried ${failures} times.` : message };
}
