import { type ContextStep, estimateMessages, estimateText, type Message, type Part, textOf } from "@agent/contracts";
import { readyToSend } from "../../core/conversation.ts";
import { itemsOf } from "../../core/history.ts";
import type { Run, SessionState } from "../../core/state.ts";
import { isFromBelay, statesGoal } from "../../core/wording.ts";
import { promptTokensOf } from "../budget/budget.ts";
import { type Cut, compactedIn } from "./compaction.ts";
import type { Room } from "./window.ts";

/**
 * The history of a run's next request, in the pieces that compaction deals in. Sizes are scaled to the vendor's count.
 */
export type Layout = {
  messages: Message[];
  /** The history's steps since the last compaction. Their sizes leave out pinned messages. */
  steps: (ContextStep & { start: number })[];
  /** The position of the first message that no reply has followed yet. */
  tail: number;
  /**
   * The positions of the messages that are never dropped: the run's goal, and the latest system messages from inputs.
   */
  pinned: number[];
  /** The vendor's tokens for each estimated one. */
  scale: number;
};

const mostSystemMessages = 4;

/** Divides the history of the run's next request into steps. `tokens` is the size of that request. */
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

/**
 * What a cut must achieve. `tokens` is the size of the request now, and `writesSize` what listing every write would
 * take.
 */
export type CutRequest = {
  keepSteps: number;
  isOverflow: boolean;
  tokens: number;
  promptTokens: number;
  writesSize: number;
  room: Room;
};

/** The fewest characters to which a text is trimmed, since less than this is of no use to a model. */
const shortestTrim = 200;

/**
 * Chooses where to cut. It keeps the first of these that fits: the steps that the policy asked for; fewer steps; the
 * last step with its long texts trimmed; the messages that no reply has followed; those messages trimmed; only the
 * pinned messages.
 */
export function chooseCut(
  layout: Layout,
  { keepSteps, isOverflow, tokens, promptTokens, writesSize, room }: CutRequest,
): Cut {
  const { messages, steps, tail, pinned, scale } = layout;
  const fixed = (promptTokens + estimateMessages(pinned.map((at) => messages[at] as Message))) * scale;
  const movable = tokens - fixed;
  const target = isOverflow ? room.window * 0.5 : room.compactAt * 0.9;
  // Some room is left for the history even if the instructions and the goal alone pass the target.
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
  // If the steps asked for do not fit, aim well under the limit, or another compaction would follow at once.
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

/**
 * The length in characters to which results and the user's messages must be trimmed to save `excess` tokens. Undefined
 * if trimming cannot save that much.
 */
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

/** Whether trimming a text saves anything, given that a line about the artifact takes the place of what is cut. */
export function isWorthTrimming(length: number, to: number): boolean {
  return length > to + shortestTrim;
}
