import { clip, type Json, type Message, textOf } from "@agent/contracts";
import type { CallResult } from "./events.ts";
import { appended, itemsOf } from "./history.ts";
import { callsOf, findRun, isFlow, isUnfinished } from "./lookups.ts";
import { listOf, mapItems, noItems, paged } from "./paged.ts";
import { hasEnded } from "./phases.ts";
import { type Call, type Notice, type Run, type SessionState, type Write, withConversation, withRun } from "./state.ts";
import {
  editNote,
  fencedIfUntrusted,
  noticeOf,
  notRunResult,
  pendingResult,
  stoppedResult,
  unknownResult,
  withheldResult,
} from "./wording.ts";

// How a conversation changes: its history, its notices and its list of writes. Every result enters the history through
// this file, which keeps each call paired with exactly one result.

export function withMessages(state: SessionState, messages: readonly Message[]): SessionState {
  return withConversation(state, { history: appended(state.conversation.history, messages) });
}

export function withNotices(state: SessionState, notices: readonly Notice[]): SessionState {
  return withConversation(state, { notices: [...state.conversation.notices, ...notices] });
}

/** Gives the model the results of a run's calls, for good. A call that has no result is reported as stopped. */
export function closeStep(state: SessionState, run: Run): SessionState {
  if (callsOf(run).length === 0) return state;
  const next = withRun(state, run, { calls: noItems, sealed: false });
  if (isFlow(run)) return next;
  if (run.sealed) return withNotices(next, callsOf(run).filter(isOwed).map(noticeAbout));
  return withMessages(next, [resultsMessage(callsOf(run), finalResult)]);
}

/**
 * Hands the conversation to the run `id`. A paused speaker's open calls are sealed as pending, and ended runs leave the
 * state.
 */
export function takeTurn(state: SessionState, id: string): SessionState {
  let next = state.conversation.speaker === id ? state : yieldTurn(state);
  for (const run of next.runs) if (hasEnded(run.phase)) next = closeStep(next, run);
  const runs = next.runs.filter((run) => !hasEnded(run.phase));
  const isKept = ({ parent }: Run): boolean => runs.some((run) => run.id === parent?.root);
  const children = runs.length === next.runs.length ? next.children : paged(listOf(next.children).filter(isKept));
  return { ...withConversation(next, { speaker: id }), runs, children, active: id };
}

/** Whether the model will have been told of a pending call once it is the turn of the run `id`. */
export function showsPending(state: SessionState, id: string): boolean {
  const { hasShownPending, speaker } = state.conversation;
  if (hasShownPending) return true;
  const other = speaker === id ? undefined : findRun(state, speaker);
  return other !== undefined && !isFlow(other) && !hasEnded(other.phase) && callsOf(other).some(isUnfinished);
}

/** Moves the waiting notices into the history, which must have no open call. `run` is the one that will read them. */
export function deliverNotices(before: SessionState, run?: Run): SessionState {
  const state = run?.parent ? before : before.runs.reduce(withEarlyNotices, before);
  const messages = state.conversation.notices.map(({ message }) => message);
  return messages.length === 0 ? state : withConversation(withMessages(state, messages), { notices: [] });
}

/** The state with all the results and notices in its history that the run's next request would hold. */
export function readyToSend(state: SessionState, run: Run): SessionState {
  return deliverNotices(closeStep(state, run), run);
}

/** The session's messages as the next run would find them. */
export function conversationOf(state: SessionState): Message[] {
  return itemsOf(deliverNotices(yieldTurn(state)).conversation.history);
}

/**
 * Reports the calls of a paused run that have their results, so that none looks pending only because another still
 * waits.
 */
function withEarlyNotices(state: SessionState, run: Run): SessionState {
  // Once all the calls have results, they wait for the run's own turn, in which its model needs something new to
  // answer.
  const settled =
    run.sealed && callsOf(run).some(isUnfinished) ? callsOf(run).filter((call) => call.result && isOwed(call)) : [];
  if (settled.length === 0) return state;
  const calls = mapItems(run.calls, (call) => (settled.includes(call) ? { ...call, shownPending: false } : call));
  return withNotices(withRun(state, run, { calls }), settled.map(noticeAbout));
}

/** Whether the model was told that the call is pending, and so must be told its result. */
function isOwed(call: Call): boolean {
  return call.shownPending === true && !call.withdrawn;
}

function noticeAbout(call: Call): Notice {
  return { message: noticeOf(call, finalResult(call)), identity: call.prepared?.identity };
}

/** Closes the speaker's open calls in the history, so that another run can speak. */
function yieldTurn(state: SessionState): SessionState {
  const speaker = findRun(state, state.conversation.speaker);
  if (!speaker || isFlow(speaker) || callsOf(speaker).length === 0 || speaker.sealed) return state;
  if (hasEnded(speaker.phase)) return closeStep(state, speaker);
  const calls = mapItems(speaker.calls, (call) => (call.result ? call : { ...call, shownPending: true }));
  const results = resultsMessage(listOf(calls), (call) => (call.result ? finalResult(call) : pendingResult(call)));
  const hasShownPending = state.conversation.hasShownPending || listOf(calls).some((call) => call.shownPending);
  const sealed = withRun(state, speaker, { calls, sealed: true });
  return withConversation(withMessages(sealed, [results]), { hasShownPending });
}

function finalResult(call: Call): CallResult {
  const result = fencedIfUntrusted(call, call.result ?? call.lateResult ?? missingResult(call));
  return call.isEdited ? { ...result, content: [editNote(call.arguments), ...result.content] } : result;
}

function missingResult(call: Call): CallResult {
  if (call.withheld) return withheldResult;
  if (call.status === "unknown") return unknownResult;
  return call.attempts.started > 0 ? stoppedResult : notRunResult;
}

function resultsMessage(calls: readonly Call[], resultOf: (call: Call) => CallResult): Message {
  return {
    role: "tool",
    content: calls.map((call) => {
      const { content, isError } = resultOf(call);
      return { type: "result", callId: call.id, name: call.tool, content, isError };
    }),
  };
}

/** Notes a call that took effect or was denied, so that compaction can carry it. */
export function withWrite(
  state: SessionState,
  { call, tool, input }: { call: string; tool: string; input: Json },
  status: Write["status"],
  result: CallResult,
): SessionState {
  const write = { call, tool, status, input: briefInput(input), result: clip(textOf(result.content), 160) };
  return withConversation(state, { writes: state.conversation.writes.concat(write) });
}

/**
 * Arguments as short JSON text. Long values are cut one by one, so that the short ones, such as ids and amounts,
 * survive beside them.
 */
export function briefInput(input: Json): string {
  const whole = JSON.stringify(input);
  if (whole.length <= 600) return whole;
  const shortened = (_key: string, value: unknown): unknown => {
    if (Array.isArray(value) && value.length > 10) return [...value.slice(0, 10), `… ${value.length - 10} more`];
    return typeof value === "string" ? clip(value, 200) : value;
  };
  return clip(JSON.stringify(input, shortened), 2_000);
}
