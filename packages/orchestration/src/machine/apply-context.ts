import { estimateMessages, type Message, textPart } from "@agent/contracts";
import type { EventOf } from "../journal/events.ts";
import { charged, reservation, settled, summarizerOf } from "./budget.ts";
import { historyOf, messagesOf } from "./history.ts";
import { emptySession, expected, type Run, type SessionState, withRun } from "./state.ts";
import { readyToSend } from "./turns.ts";
import { progressNote, recalledNote } from "./wording.ts";

// The events that change a history other than by adding to its end.

export function summaryStarted(
  state: SessionState,
  run: Run,
  { tokens, cut }: EventOf<"summary.started">,
): SessionState {
  const reserved = reservation(tokens, summarizerOf(run)?.price);
  const model = { ...run.model, running: true, reserved, summarizing: cut };
  return withRun(readyToSend(state, run), run, { phase: "thinking", model, ...charged(run, reserved) });
}

export function compacted(before: SessionState, run: Run, event: EventOf<"context.compacted">): SessionState {
  const { summary, usage, shelved, tokensAfter, from } = event;
  const state = readyToSend(before, run);
  const messages = compactedHistory(messagesOf(state.history), event);
  const head = event.pinned.length + 1;
  const gone = new Set(shelved?.calls);
  const { started, failed, givenUp } = run.model;
  const next = withRun(state, run, {
    phase: "thinking",
    overflow: undefined,
    compactedAt: run.steps + 1,
    model: { started, failed, givenUp, running: false },
    ...(usage && settled(run, usage, event.error ? undefined : { role: "assistant", content: [textPart(summary)] })),
  });
  return {
    ...next,
    history: historyOf(messages),
    measured: {
      length: messages.length,
      tokens: tokensAfter - (run.terms?.promptTokens ?? 0),
      estimate: estimateMessages(messages),
    },
    compacted: {
      count: state.compacted.count + 1,
      head,
      summary,
      shelved: shelved ? { counts: shelved.counts, artifact: shelved.artifact } : state.compacted.shelved,
    },
    writes: state.writes.filter(({ call }) => !gone.has(call)),
    hasArtifacts: state.hasArtifacts || shelved !== undefined || event.trimmed.length > 0,
    // What was dropped before it could be distilled is now only in the note.
    consolidated: state.consolidated >= from ? state.consolidated - from + head : 0,
  };
}

export function compactedHistory(
  messages: readonly Message[],
  {
    from,
    pinned,
    summary,
    carried,
    trimmed,
  }: Pick<EventOf<"context.compacted">, "from" | "pinned" | "summary" | "carried" | "trimmed">,
): Message[] {
  const kept = messages.slice(from);
  for (const { at, message } of trimmed) kept[at - from] = message;
  return [...pinned.map((at) => expected(messages[at], "a message")), progressNote(summary, carried), ...kept];
}

/** Memories go before the user's message, which no model has seen yet. */
export function recalled(state: SessionState, run: Run, { text }: EventOf<"memory.recalled">): SessionState {
  if (run.consolidation) return withRun(state, run, { consolidation: { ...run.consolidation, known: text } });
  const next = withRun(state, run, { hasRecalled: true });
  if (text === "") return next;
  const messages = messagesOf(state.history);
  messages.splice(messages.at(-1)?.role === "user" ? -1 : messages.length, 0, recalledNote(text));
  return { ...next, history: historyOf(messages) };
}

export function saved(state: SessionState, run: Run, { memories }: EventOf<"memory.saved">): SessionState {
  const { readsTo, stored } = expected(run.consolidation, "a consolidation");
  return withRun(state, run, {
    consolidation: { read: expected(readsTo, "a pass"), stored: [...stored, ...memories] },
    corrections: { count: 0 },
  });
}

/** A call that may have happened is still not simply made again, and the model's window is still what it was. */
export function cleared({ seq, scope, origin, doubts, interrupts, windows }: SessionState): SessionState {
  return { ...emptySession, seq, scope, origin, doubts, interrupts, windows };
}
