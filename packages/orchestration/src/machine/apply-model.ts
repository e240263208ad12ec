import { type Message, textOf } from "@agent/contracts";
import { isCorrection } from "../features/corrections/corrections.ts";
import { streakAsking } from "../features/loops/loops.ts";
import type { EventOf } from "../journal/events.ts";
import { charged, modelInUse, refunded, reservation, settled } from "./budget.ts";
import { appended, withoutVendorData } from "./history.ts";
import { corrected, measuredNow } from "./size.ts";
import { type Call, type Run, type SessionState, withRun } from "./state.ts";
import { readyToSend } from "./turns.ts";
import { correctionOf } from "./wording.ts";

/** After this event, the history is exactly what the model is sent. */
export function started(before: SessionState, run: Run, { readsTo }: EventOf<"model.started">): SessionState {
  const state = readyToSend(before, run);
  const measured = measuredNow(state);
  const reserved = reservation(Math.max(0, (run.terms?.promptTokens ?? 0) + measured.tokens), modelInUse(run)?.price);
  const { started, failed, givenUp } = run.model;
  return withRun({ ...state, measured }, run, {
    phase: "thinking",
    model: { started: started + 1, failed, givenUp, reserved, running: true },
    ...charged(run, reserved),
    ...(run.consolidation && { consolidation: { ...run.consolidation, readsTo } }),
  });
}

export function replied(state: SessionState, run: Run, event: EventOf<"model.replied">): SessionState {
  const { content, problem, usage } = event;
  const reply: Message = { role: "assistant", content };
  const next = withRun(state, run, {
    steps: run.steps + 1,
    recoveries: 0,
    held: undefined,
    handsTo: undefined,
    model: { started: 0, failed: 0, running: false },
    ...settled(run, usage, reply),
    ...whatFollows(state, run, event),
  });
  if (run.consolidation) return next;
  const messages: Message[] = content.length > 0 ? [reply] : [];
  if (problem) messages.push(correctionOf(problem.message));
  return {
    ...next,
    ...(isCorrection(problem) && { hasRefusedReply: true }),
    measured: corrected(state, run, usage.inputTokens),
    history: appended(state.history, messages),
  };
}

function whatFollows(
  { untrusted }: SessionState,
  run: Run,
  { content, problem, value }: EventOf<"model.replied">,
): Partial<Run> {
  if (problem) {
    const correctedBy = isCorrection(problem) ? [...(run.correctedBy ?? []), ...problem.by] : run.correctedBy;
    return { corrections: { count: run.corrections.count + 1, last: problem.message }, correctedBy };
  }
  if (run.consolidation) return { consolidation: { ...run.consolidation, facts: value ?? null } };
  const asked = content.filter((part) => part.type === "call");
  const calls = asked.map(
    (part): Call => ({
      id: part.id,
      tool: part.name,
      arguments: part.arguments,
      idempotencyKey: `${run.traceId}-${part.id}`,
      status: "new",
      attempts: { started: 0, failed: 0 },
      afterUntrusted: untrusted,
    }),
  );
  if (calls.length > 0)
    return { phase: "awaiting_tools", calls, hasCalled: true, streak: streakAsking(run.streak, asked) };
  return {
    phase: "finalizing",
    ending: { status: "done", output: value === undefined ? textOf(content).trim() : value },
  };
}

export function failed(state: SessionState, run: Run, event: EventOf<"model.failed">): SessionState {
  const { error, usage, retryAt, learnt } = event;
  const next = withRun(state, run, {
    ...(event.unsent ? refunded(run) : settled(run, usage)),
    ...afterFailure(run, event),
  });
  if (learnt) return { ...next, windows: { ...state.windows, [learnt.model]: learnt.window } };
  const strips = error.code === "stale_reasoning" && retryAt !== undefined;
  return strips ? { ...next, history: withoutVendorData(state.history) } : next;
}

function afterFailure(run: Run, { error, retryAt, fallback, learnt }: EventOf<"model.failed">): Partial<Run> {
  const { started, failed, givenUp = [] } = run.model;
  const { code, message } = error;
  // A smaller request is another request, so an overflow uses up no attempt.
  if (learnt) return { overflow: { code, message }, model: { started, failed, givenUp, running: false } };
  if (fallback === undefined)
    return { model: { started, failed: code === "cancelled" ? failed : failed + 1, givenUp, retryAt, running: false } };
  const left = { model: modelInUse(run)?.name ?? "", code };
  return { choice: nextChoice(run), model: { started, failed: 0, givenUp: [...givenUp, left], running: false } };
}

/** A run stays on its fallback, so when that fails in a later step, the models before it get another turn. */
export function nextChoice(run: Run): number {
  return (run.choice + 1) % (run.terms?.models.length ?? 1);
}
