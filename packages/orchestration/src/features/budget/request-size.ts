import { estimateMessages, type Message } from "@agent/contracts";
import { type Conversation, type Run, type SessionState, withConversation } from "../../core/state.ts";

// The size of a conversation is the vendor's last count, plus an estimate for what has been added since.

/** The size of the history's first `length` messages: `tokens` rests on a vendor's count where there is one, `estimate` never. */
type Measured = Readonly<{ length: number; tokens: number; estimate: number }>;

export type MeasuredConversation = Conversation & { measured?: Measured };

/** The size of the whole history. */
export function measuredNow({ history, measured }: MeasuredConversation): Measured {
  const { length = 0, tokens = 0, estimate = 0 } = measured ?? {};
  const added = estimateMessages(history.shared.slice(length, history.length));
  return { length: history.length, tokens: tokens + added, estimate: estimate + added };
}

/** Replaces the estimate of the request that was just sent by the vendor's count of it. */
export function withVendorCount(state: SessionState, run: Run, inputTokens = 0): SessionState {
  const { measured }: MeasuredConversation = state.conversation;
  const prompt = promptTokensOf(run);
  // Some servers count only what was not cached, or what they did not silently drop.
  if (!measured || inputTokens <= 0 || inputTokens * 3 < prompt + measured.estimate) return state;
  return withConversation<MeasuredConversation>(state, { measured: { ...measured, tokens: inputTokens - prompt } });
}

/** An estimate for the run's instructions and tools. */
export function promptTokensOf(run: Run): number {
  return run.config?.promptTokens ?? 0;
}

/** The size of the run's next request. */
export function requestTokens({ conversation }: SessionState, run: Run): number {
  // Results and notices enter the history only when the request starts.
  const results = run.calls.map((call): Message => ({ role: "user", content: call.result?.content ?? [] }));
  const waiting = estimateMessages(results) + estimateMessages(conversation.notices.map(({ message }) => message));
  return Math.max(0, promptTokensOf(run) + measuredNow(conversation).tokens + waiting);
}
