import { type ContextStep, estimateMessages, type Message, textOf } from "@agent/contracts";
import { readyToSend } from "../../core/conversation.ts";
import { itemsOf } from "../../core/history.ts";
import type { Run, SessionState } from "../../core/state.ts";
import { isFromBelay, statesGoal } from "../../core/wording.ts";
import { promptTokensOf } from "../budget/request-size.ts";
import { compactedIn } from "./compaction.ts";

/** The history of a run's next request, in the pieces that compaction deals in. Sizes are scaled to the vendor's count. */
export type Layout = {
  messages: Message[];
  /** Without what is pinned. */
  steps: (ContextStep & { start: number })[];
  /** Where the user's messages begin that no reply has followed yet. */
  tail: number;
  /** The run's goal, and the latest system messages of inputs. These are never dropped. */
  pinned: number[];
  /** The vendor's tokens for each estimated one. */
  scale: number;
};

const mostSystemMessages = 4;

/** `tokens` is the size of that request. */
export function layoutOf(state: SessionState, run: Run, tokens: number): Layout {
  const messages = itemsOf(readyToSend(state, run).conversation.history);
  const sizes = messages.map((message) => estimateMessages([message]));
  const scale = tokens / sizes.reduce((sum, size) => sum + size, promptTokensOf(run));

  const systems = new Map<string, number>();
  for (const [at, { role, content }] of messages.entries()) if (role === "system") systems.set(textOf(content), at);
  const goal = messages.findLastIndex((message) => statesGoal(message, run));
  const latest = [...systems.values()].sort((a, b) => a - b).slice(-mostSystemMessages);
  const pinned = [...latest, ...(goal === -1 ? [] : [goal])].sort((a, b) => a - b);

  const steps: Layout["steps"] = [];
  let step = { start: compactedIn(state.conversation).head, tokens: 0, fromUser: false };
  for (let at = step.start; at < messages.length; at++) {
    const message = messages[at] as Message;
    if (!pinned.includes(at)) {
      step.tokens += Math.round((sizes[at] ?? 0) * scale);
      step.fromUser ||= message.role === "user" && !isFromBelay(message);
    }
    const isEnd = message.role === "tool" || (message.role === "assistant" && messages[at + 1]?.role !== "tool");
    if (!isEnd) continue;
    steps.push(step);
    step = { start: at + 1, tokens: 0, fromUser: false };
  }
  return { messages, steps, tail: step.start, pinned, scale };
}
