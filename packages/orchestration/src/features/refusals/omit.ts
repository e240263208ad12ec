import { clip, isSameJson, parseJson, textOf } from "@agent/contracts";
import { briefInput } from "../../core/conversation.ts";
import { historyOf, itemsOf } from "../../core/history.ts";
import type { Conversation, SessionState, Write } from "../../core/state.ts";
import type { ChildState } from "../children/child-conversation.ts";
import type { CompactedConversation } from "../compaction/compaction.ts";
import { noteForText, type Place, piecesOf, textNote, withNotesAt } from "./pieces.ts";

// Taking refused pieces out of a conversation for good.

/** `hasOmissions` means that the history has notes in place of pieces, which only the journal still holds. */
export type OmissionState = ChildState & { hasOmissions?: boolean };

/**
 * The state without the pieces at these places. A flow can give its child a copy of the session's conversation, so
 * the session loses them too where it has the same messages. Otherwise each later child would be refused again.
 */
export function withOmissions(state: ChildState, places: readonly Place[], code?: string): OmissionState {
  const { conversation, outer } = state;
  const next: SessionState = { ...state, conversation: without(conversation, places, code) };
  if (!outer) return { ...next, hasOmissions: true };
  const shared = inSession(state, places);
  return shared.length === 0 ? next : { ...next, outer: without(outer, shared, code), hasOmissions: true };
}

/** Those of the places at which the conversation in use has the same message as the session's own. */
export function inSession({ conversation, outer }: ChildState, places: readonly Place[]): readonly Place[] {
  if (!outer) return places;
  const [own, session] = [itemsOf(conversation.history), itemsOf(outer.history)];
  return places.filter(([at]) => isSameJson(own[at], session[at]));
}

/** Also clears what is kept for the note of the next compaction, which would bring the refused text back. */
function without(conversation: CompactedConversation, places: readonly Place[], code?: string): CompactedConversation {
  const { history, compacted, opening } = conversation;
  const chosen = new Set(places.map(String));
  const texts = piecesOf(conversation).flatMap(({ place, content }) =>
    chosen.has(String(place)) && content.type === "text" ? content.text : [],
  );
  const messages = withNotesAt(itemsOf(history), places, code);
  const start = opening?.slice(0, 100);
  const isOpening = (text: string): boolean => text.startsWith(`${start}`) || text.includes(`began with: ${start}`);
  const summary = compacted?.summary.split("\n").map((line) => (texts.includes(line) ? noteForText(line) : line));
  const next = { ...conversation, history: historyOf(messages) };
  return {
    ...next,
    writes: writesWithout(next, places, texts),
    opening: start !== undefined && texts.some(isOpening) ? textNote : opening,
    compacted: compacted && { ...compacted, summary: summary?.join("\n") ?? "" },
    measured: undefined,
  };
}

/** The writes as the history now shows them. `texts` has the omitted texts, which may be a note's lines about writes. */
function writesWithout({ history, writes }: Conversation, places: readonly Place[], texts: readonly string[]): Write[] {
  const changes = new Map<string, Partial<Write>>();
  const change = (call: string, fields: Partial<Write>): unknown =>
    changes.set(call, { ...changes.get(call), ...fields });
  for (const [at, index] of places) {
    const part = history.shared[at]?.content[index];
    if (part?.type === "call") change(part.id, { input: briefInput(parseJson(part.arguments) ?? null) });
    if (part?.type === "result") change(part.callId, { result: clip(textOf(part.content), 160) });
  }
  return writes.map((write) => {
    const isListed = texts.some((text) => text.startsWith(`- ${write.status}: ${write.tool} ${write.input}`));
    return { ...write, ...(isListed ? { input: textNote, result: "" } : changes.get(write.call)) };
  });
}
