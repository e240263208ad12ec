import { type Message, type ResourceUsage, textOf, type Usage } from "@agent/contracts";
import type { EventOf } from "../journal/events.ts";
import { appended } from "./history.ts";
import { type Call, type Run, type SessionState, withRun } from "./state.ts";
import { closeStep, deliverNotices } from "./turns.ts";
import { correctionOf } from "./wording.ts";

/** After this event, the history is exactly what the model is sent. A call is counted before it is made. */
export function started(state: SessionState, run: Run): SessionState {
  return withRun(deliverNotices(closeStep(state, run)), run, {
    phase: "thinking",
    model: { started: run.model.started + 1, failed: run.model.failed, running: true },
    usage: { ...run.usage, modelCalls: run.usage.modelCalls + 1 },
  });
}

export function replied(state: SessionState, run: Run, event: EventOf<"model.replied">): SessionState {
  const { content, problem } = event;
  const messages: Message[] = content.length > 0 ? [{ role: "assistant", content }] : [];
  if (problem) messages.push(correctionOf(problem.message));
  const next = withRun(state, run, {
    steps: run.steps + 1,
    recoveries: 0,
    usage: plus(run.usage, event.usage),
    model: { started: 0, failed: 0, running: false },
    ...whatFollows(run, event),
  });
  return { ...next, history: appended(state.history, messages) };
}

function whatFollows(run: Run, { content, problem }: EventOf<"model.replied">): Partial<Run> {
  if (problem) return { corrections: { count: run.corrections.count + 1, last: problem.message } };
  const calls = content
    .filter((part) => part.type === "call")
    .map(
      (part): Call => ({
        id: part.id,
        tool: part.name,
        arguments: part.arguments,
        idempotencyKey: `${run.traceId}-${part.id}`,
        status: "new",
        attempts: { started: 0, failed: 0 },
      }),
    );
  if (calls.length > 0) return { phase: "awaiting_tools", calls, hasCalled: true };
  return { phase: "finalizing", ending: { status: "done", output: textOf(content).trim() } };
}

export function failed(state: SessionState, run: Run, event: EventOf<"model.failed">): SessionState {
  return withRun(state, run, {
    usage: plus(run.usage, event.usage),
    model: { started: run.model.started, failed: run.model.failed + 1, retryAt: event.retryAt, running: false },
  });
}

function plus(total: Usage, { inputTokens = 0, outputTokens = 0, costUsd = null }: ResourceUsage): Usage {
  return {
    ...total,
    inputTokens: total.inputTokens + inputTokens,
    outputTokens: total.outputTokens + outputTokens,
    costUsd: total.costUsd === null || costUsd === null ? null : total.costUsd + costUsd,
  };
}
