import { type Message, type ResourceUsage, textOf, type Usage } from "@agent/contracts";
import type { EventOf } from "../journal/events.ts";
import { historyTokens, modelInUse, reservation, settled } from "./budget.ts";
import { appended, withoutVendorData } from "./history.ts";
import { type Call, type Run, type SessionState, withRun } from "./state.ts";
import { closeStep, deliverNotices } from "./turns.ts";
import { correctionOf } from "./wording.ts";

/** After this event, the history is exactly what the model is sent. A call is counted before it is made. */
export function started(before: SessionState, run: Run): SessionState {
  const state = deliverNotices(closeStep(before, run));
  const measured = { length: state.history.length, tokens: historyTokens(state) };
  const reserved = reservation(run, measured.tokens);
  const { started, failed, givenUp } = run.model;
  return withRun({ ...state, measured }, run, {
    phase: "thinking",
    model: { started: started + 1, failed, givenUp, reserved, running: true },
    usage: { ...run.usage, modelCalls: run.usage.modelCalls + 1 },
    spent: { tokens: run.spent.tokens + reserved.tokens, costUsd: run.spent.costUsd + reserved.costUsd },
  });
}

export function replied(state: SessionState, run: Run, event: EventOf<"model.replied">): SessionState {
  const { content, problem, usage } = event;
  const reply: Message = { role: "assistant", content };
  const messages: Message[] = content.length > 0 ? [reply] : [];
  if (problem) messages.push(correctionOf(problem.message));
  const next = withRun(state, run, {
    steps: run.steps + 1,
    recoveries: 0,
    usage: plus(run.usage, usage),
    spent: settled(run, usage, reply),
    model: { started: 0, failed: 0, running: false },
    ...whatFollows(run, event),
  });
  const measured = usage.inputTokens
    ? { length: state.history.length, tokens: usage.inputTokens - (run.terms?.promptTokens ?? 0) }
    : state.measured;
  return { ...next, measured, history: appended(state.history, messages) };
}

function whatFollows(run: Run, { content, problem, value }: EventOf<"model.replied">): Partial<Run> {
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
  return {
    phase: "finalizing",
    ending: { status: "done", output: value === undefined ? textOf(content).trim() : value },
  };
}

export function failed(state: SessionState, run: Run, event: EventOf<"model.failed">): SessionState {
  const { error, usage, retryAt, fallback } = event;
  const { started, failed, givenUp = [] } = run.model;
  const change: Partial<Run> =
    fallback === undefined
      ? { model: { started, failed: failed + 1, givenUp, retryAt, running: false } }
      : {
          choice: nextChoice(run),
          model: {
            started,
            failed: 0,
            givenUp: [...givenUp, { model: modelInUse(run)?.name ?? "", code: error.code }],
            running: false,
          },
        };
  const next = withRun(state, run, { usage: plus(run.usage, usage), spent: settled(run, usage), ...change });
  return error.code === "stale_reasoning" && retryAt !== undefined
    ? { ...next, history: withoutVendorData(state.history) }
    : next;
}

/** A run stays on its fallback, so when that fails in a later step, the models before it get another turn. */
export function nextChoice(run: Run): number {
  return (run.choice + 1) % (run.terms?.models.length ?? 1);
}

function plus(total: Usage, { inputTokens = 0, outputTokens = 0, costUsd = null }: ResourceUsage): Usage {
  return {
    ...total,
    inputTokens: total.inputTokens + inputTokens,
    outputTokens: total.outputTokens + outputTokens,
    costUsd: total.costUsd === null || costUsd === null ? null : total.costUsd + costUsd,
  };
}
