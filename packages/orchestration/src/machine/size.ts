import { estimateMessages, type Message } from "@agent/contracts";
import type { Run, SessionState } from "./state.ts";

// The size of a conversation is the vendor's last count, plus an estimate for what has been added since.

export function measuredNow({ history, measured }: SessionState): SessionState["measured"] {
  const added = estimateMessages(history.shared.slice(measured.length, history.length));
  return { length: history.length, tokens: measured.tokens + added, estimate: measured.estimate + added };
}

/** Call while the history is still what was sent. */
export function corrected({ measured }: SessionState, run: Run, inputTokens = 0): SessionState["measured"] {
  const prompt = run.terms?.promptTokens ?? 0;
  // Some servers count only what was not cached, or what they did not silently drop.
  const isPlausible = inputTokens * 3 >= prompt + measured.estimate;
  return isPlausible && inputTokens > 0 ? { ...measured, tokens: inputTokens - prompt } : measured;
}

/** The size of the run's next request. */
export function requestTokens(state: SessionState, run: Run): number {
  // These enter the history only when the call starts.
  const results = run.calls.map((call): Message => ({ role: "user", content: call.result?.content ?? [] }));
  const waiting = estimateMessages(results) + estimateMessages(state.notices.map(({ message }) => message));
  return Math.max(0, (run.terms?.promptTokens ?? 0) + measuredNow(state).tokens + waiting);
}
