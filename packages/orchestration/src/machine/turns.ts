import type { Message } from "@agent/contracts";
import type { CallResult } from "../journal/events.ts";
import { appended, messagesOf } from "./history.ts";
import { hasEnded } from "./phases.ts";
import { type Call, findRun, isUnfinished, type Notice, type Run, type SessionState, withRun } from "./state.ts";
import {
  editNote,
  marked,
  noticeOf,
  notRunResult,
  pendingResult,
  stoppedResult,
  unknownResult,
  withheldResult,
} from "./wording.ts";

// Every result enters the history through this file, which is what keeps each call paired with exactly one.

/** Gives the model the results of a run's calls, for good. A call that has none is reported as stopped. */
export function closeStep(state: SessionState, run: Run): SessionState {
  if (run.calls.length === 0) return state;
  const next = withRun(state, run, { calls: [], sealed: false });
  if (run.flow) return next;
  if (!run.sealed) return { ...next, history: appended(state.history, [resultsMessage(run.calls, finalResult)]) };
  return { ...next, notices: [...state.notices, ...run.calls.filter(isOwed).map(noticeAbout)] };
}

/** Hands the conversation to `id`. A paused speaker's open calls are sealed as pending, and ended runs are let go. */
export function takeTurn(state: SessionState, id: string): SessionState {
  let next = state.speaker === id ? state : yieldTurn(state);
  for (const run of next.runs) if (hasEnded(run.phase)) next = closeStep(next, run);
  const runs = next.runs.filter((run) => !hasEnded(run.phase));
  const children = next.children.filter(({ parent }) => runs.some((run) => run.id === parent?.root));
  return { ...next, runs, children, active: id, speaker: id };
}

/** Whether the model will have been told of a pending call once it is `id`'s turn. */
export function showsPending(state: SessionState, id: string): boolean {
  if (state.hasShownPending) return true;
  const speaker = state.speaker === id ? undefined : findRun(state, state.speaker);
  return speaker !== undefined && !speaker.flow && !hasEnded(speaker.phase) && speaker.calls.some(isUnfinished);
}

/** Call only when the history has no open call. */
export function deliverNotices(before: SessionState): SessionState {
  const state = before.outer ? before : before.runs.reduce(withEarlyNotices, before);
  if (state.notices.length === 0) return state;
  return {
    ...state,
    history: appended(
      state.history,
      state.notices.map(({ message }) => message),
    ),
    notices: [],
  };
}

/** With the results and notices that the run's next request would hold. */
export function readyToSend(state: SessionState, run: Run): SessionState {
  return deliverNotices(closeStep(state, run));
}

/** The conversation as the next run would find it. */
export function conversationOf(state: SessionState): Message[] {
  return messagesOf(deliverNotices(yieldTurn(state)).history);
}

/** A call that has its result is not left looking pending because another of its reply still waits. */
function withEarlyNotices(state: SessionState, run: Run): SessionState {
  // The last is kept for the run's own turn, which needs something new to answer.
  const settled =
    run.sealed && run.calls.some(isUnfinished) ? run.calls.filter((call) => call.result && isOwed(call)) : [];
  if (settled.length === 0) return state;
  const calls = run.calls.map((call) => (settled.includes(call) ? { ...call, shownPending: false } : call));
  return { ...withRun(state, run, { calls }), notices: [...state.notices, ...settled.map(noticeAbout)] };
}

function isOwed(call: Call): boolean {
  return call.shownPending === true && !call.withdrawn;
}

function noticeAbout(call: Call): Notice {
  return { message: noticeOf(call, finalResult(call)), identity: call.prepared?.identity };
}

function yieldTurn(state: SessionState): SessionState {
  const speaker = findRun(state, state.speaker);
  if (!speaker || speaker.flow || speaker.calls.length === 0 || speaker.sealed) return state;
  if (hasEnded(speaker.phase)) return closeStep(state, speaker);
  const calls = speaker.calls.map((call) => (call.result ? call : { ...call, shownPending: true }));
  const results = resultsMessage(calls, (call) => (call.result ? finalResult(call) : pendingResult(call)));
  const hasShownPending = state.hasShownPending || calls.some((call) => call.shownPending);
  return {
    ...withRun(state, speaker, { calls, sealed: true }),
    hasShownPending,
    history: appended(state.history, [results]),
  };
}

function finalResult(call: Call): CallResult {
  const result = marked(call, call.result ?? call.lateResult ?? missingResult(call));
  return call.approval?.edited ? { ...result, content: [editNote(call.arguments), ...result.content] } : result;
}

function missingResult(call: Call): CallResult {
  if (call.held) return withheldResult;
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
