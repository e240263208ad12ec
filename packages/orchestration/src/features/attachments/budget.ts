import { encodedLength, largestAttachmentBytes, type Message } from "@agent/contracts";
import { readyToSend } from "../../core/conversation.ts";
import { itemsOf } from "../../core/history.ts";
import { callsOf, isFlow } from "../../core/lookups.ts";
import type { Run, SessionState } from "../../core/state.ts";
import { statesGoal } from "../../core/wording.ts";
import { attachmentBudgetCode, type Piece, piecesOf } from "../refusals/pieces.ts";
import type { RefusalEvent } from "../refusals/refusals.ts";
import { omitting } from "../refusals/results.ts";
import { attachmentsIn } from "./references.ts";

// Every request repeats the whole history, so without a budget its attachments would grow until memory ran out. Sizes
// are those of the base64, which is what a request holds.

/** It leaves room for text under a vendor's limit of 32 MB for a request, and holds three photos of 7 MB. */
const defaultBudget = 30_000_000;

/** What the model has seen is cut down to this share of the budget, so that the next requests extend this one. */
const keptShare = 2 / 3;

/** The event that puts notes in the place of older attachments, if the run's next request would be over its budget. */
export function forAttachmentBudget(state: SessionState, run: Run, budget = defaultBudget): RefusalEvent | undefined {
  if (bytesIn(unsent(state, run)) + bytesIn(itemsOf(state.conversation.history)) <= budget) return undefined;
  const { conversation } = readyToSend(state, run);
  const messages = itemsOf(conversation.history);
  if (bytesIn(messages) <= budget) return undefined;
  const goalAt = messages.findLastIndex((message) => statesGoal(message, run));
  const replyAt = messages.findLastIndex(({ role }) => role === "assistant");
  const isOfGoal = ({ place }: Piece): boolean => place[0] === goalAt;
  const limitFor = (piece: Piece): number =>
    isOfGoal(piece) || piece.place[0] > replyAt ? budget : budget * keptShare;

  const pieces = piecesOf(conversation).filter((piece) => sizeOf(piece) > 0);
  // The newest is sent even if it is over the budget. After it, room goes to the run's own input, then from new to old.
  const [newest, ...others] = pieces.filter((piece) => sizeOf(piece) <= largestAttachmentBytes).reverse();
  const kept = new Set([newest]);
  let used = newest ? sizeOf(newest) : 0;
  for (const piece of [...others.filter(isOfGoal), ...others.filter((one) => !isOfGoal(one))]) {
    if (used + sizeOf(piece) > limitFor(piece)) continue;
    used += sizeOf(piece);
    kept.add(piece);
  }
  const omitted = pieces.filter((piece) => !kept.has(piece));
  return omitted.length > 0 ? omitting(run, attachmentBudgetCode, omitted) : undefined;
}

/** All that may enter the history when the run's request starts. Working out what does would slow every step. */
function unsent({ runs, conversation }: SessionState, run: Run): Message[] {
  const agents = run.parent ? [run] : runs.filter((one) => !isFlow(one));
  const results = agents.flatMap(callsOf).flatMap(({ result, lateResult }) => (result ?? lateResult)?.content ?? []);
  return [{ role: "user", content: results }, ...conversation.notices.map(({ message }) => message)];
}

function bytesIn(messages: readonly Message[]): number {
  return attachmentsIn(messages).reduce((sum, part) => sum + (encodedLength(part) ?? 0), 0);
}

function sizeOf({ content }: Piece): number {
  return content.type === "text" ? 0 : (encodedLength(content) ?? 0);
}
