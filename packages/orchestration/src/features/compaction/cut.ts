import { type ContextStep, estimateMessages, estimateText, type Message, type Part, textOf } from "@agent/contracts";
import { readyToSend } from "../../core/conversation.ts";
import { itemsOf } from "../../core/history.ts";
import type { Run, SessionState } from "../../core/state.ts";
import { isFromBelay, statesGoal } from "../../core/wording.ts";
import { promptTokensOf } from "../budget/budget.ts";
import { type Cut, compactedIn } from "./compaction.ts";
import type { Room } from "./window.ts";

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

/** `writesSize` is what listing every write would take. */
export type CutRequest = {
  keepSteps: number;
  isOverflow: boolean;
  tokens: number;
  promptTokens: number;
  writesSize: number;
  room: Room;
};

/** Less than this of a result is no use. */
const shortestTrim = 200;

/**
 * Keeps the first of these that fits: the steps that the policy asked for, fewer, the last one with its long texts cut,
 * the messages that no reply has followed, those cut, or only what is pinned.
 */
export function chooseCut(
  layout: Layout,
  { keepSteps, isOverflow, tokens, promptTokens, writesSize, room }: CutRequest,
): Cut {
  const { messages, steps, tail, pinned, scale } = layout;
  const fixed = (promptTokens + estimateMessages(pinned.map((at) => messages[at] as Message))) * scale;
  const movable = tokens - fixed;
  const target = isOverflow ? room.window * 0.5 : room.compactAt * 0.9;
  // Where the instructions and the goal alone pass the target, there must still be some history.
  const wanted = Math.max(target - fixed, (room.window - fixed) * 0.3, room.window * 0.05);
  const free = isOverflow ? Math.min(wanted, movable * 0.6) : wanted;
  const summaryTokens = Math.min(4_000, Math.max(150, room.compactAt * 0.1), free * 0.2);
  const writesTokens = Math.max(400, free * 0.6);
  const note = summaryTokens + Math.min(writesTokens, writesSize * scale);
  const budgets = { summaryTokens: Math.floor(summaryTokens / scale), writesTokens: Math.floor(writesTokens / scale) };
  const cutAt = (from: number, trimTo?: number): Cut => ({
    reason: isOverflow ? "overflow" : "threshold",
    from,
    pinned: pinned.filter((at) => at < from),
    trimTo,
    ...budgets,
    tokensBefore: tokens,
  });

  let kept = steps.slice(Math.max(0, steps.length - keepSteps));
  const mustFit = (isOverflow ? free : room.isKnown ? Math.max(room.window * 0.9 - fixed, free) : Infinity) - note;
  const unpinned = (start: number): Message[] => messages.slice(start).filter((_, at) => !pinned.includes(start + at));
  const unanswered = estimateMessages(unpinned(tail)) * scale;
  let size = kept.reduce((sum, step) => sum + step.tokens, unanswered);
  // A cut that only just fits would be followed by another at once.
  const aim = size > mustFit ? Math.max(free - note, free * 0.2) : Infinity;
  for (; kept.length > 1 && size > aim; kept = kept.slice(1)) size -= kept[0]?.tokens ?? 0;
  const from = kept[0]?.start ?? tail;
  if (size <= aim) return cutAt(from);

  const trimmed = (start: number, excess: number): Cut | undefined => {
    const trimTo = trimLength(unpinned(start), excess / scale);
    return trimTo === undefined ? undefined : cutAt(start, trimTo);
  };
  const withoutSteps = (): Cut | undefined => (unanswered <= aim ? cutAt(tail) : trimmed(tail, unanswered - aim));
  return trimmed(from, size - aim) ?? withoutSteps() ?? cutAt(messages.length);
}

/** The longest that results and messages in the user's role may stay if so many tokens are to go. Undefined if cutting them is not enough. */
function trimLength(messages: readonly Message[], excess: number): number | undefined {
  const sizes = messages
    .flatMap((message): { content: readonly Part[] }[] =>
      message.role === "tool" ? message.content : message.role === "user" ? [message] : [],
    )
    .map(({ content }) => textOf(content))
    .map((text) => ({ length: text.length, tokens: estimateText(text) }));
  const longest = Math.max(0, ...sizes.map(({ length }) => length));
  for (let to = longest * 0.8; to >= shortestTrim; to *= 0.8) {
    const saved = sizes.reduce(
      (sum, { length, tokens }) => sum + (isWorthTrimming(length, to) ? tokens * (1 - to / length) - 45 : 0),
      0,
    );
    if (saved >= excess) return Math.floor(to);
  }
  return undefined;
}

/** The note that takes the place of the rest has a length too. */
export function isWorthTrimming(length: number, to: number): boolean {
  return length > to + shortestTrim;
}
