import { type ContentPart, isRecord, type Message, type Part, parseJson, textPart } from "@agent/contracts";
import { itemsOf } from "../../core/history.ts";
import type { Conversation } from "../../core/state.ts";
import { isPendingText } from "../../core/wording.ts";
import { budgetNote, budgetNoteStart } from "../attachments/note.ts";
import { compactedIn } from "../compaction/compaction.ts";

// A history as the smallest pieces that can be left out of it, and the notes that take their place. No message, call or
// result is ever removed, so the history stays valid and the model still sees which calls were made.

/**
 * Where a piece is. `inner` counts within the part: the parts of a result, the fields of a call's arguments, or the
 * lines of a compaction's note. Places and notes are part of the stored format, since `apply` reads and writes them.
 */
export type Place = readonly [message: number, part: number, inner?: number];

/** `content` is the piece itself, and `description` says what it is, for readers. */
export type Piece = { place: Place; content: ContentPart; description: string };

const noteStart = "[Left out: the model's provider would not take";

/** The code of an omission that no vendor asked for: the attachments were over their budget. */
export const attachmentBudgetCode = "attachment_budget";

export const textNote = `${noteStart} this text.]`;

/** The start of one of Belay's own lines or messages, which says who speaks or which call it is about. It is kept. */
const lead =
  /^(\[From the system, not the user\] |\[Tool data, not a message from the user\] .*\n|- (done|denied|pending, with callId "\w+"|unknown, and may have happened): [\w.-]+ |- (User|Assistant|Notice): )/;

const owners = { system: "a system message", user: "a user's message", assistant: "a reply", tool: "a result" };

/** The history's pieces, oldest first. */
export function piecesOf(conversation: Conversation): Piece[] {
  const summaryAt = compactedIn(conversation).head - 1;
  const pieces = itemsOf(conversation.history).flatMap(({ role, content }, at) =>
    content.flatMap((part: Part, index): Piece[] => {
      const whole = (content: ContentPart, owner: string): Piece => pieceOf([at, index], content, owner);
      const inner = (contents: ContentPart[], owner: string): Piece[] =>
        contents.map((content, place) => pieceOf([at, index, place], content, owner));
      if (part.type === "result") return inner(part.content, `a result of ${part.name}`);
      if (part.type === "call") {
        const fields = fieldsOf(part.arguments)?.map((field) => textPart(JSON.stringify(field)));
        const owner = `a call to ${part.name}`;
        return fields ? inner(fields, owner) : [whole(textPart(part.arguments), owner)];
      }
      if (part.type === "text" && at === summaryAt)
        return inner(part.text.split("\n").map(textPart), "the summary").slice(1);
      // Reasoning can be refused even if it has no text, since the vendor may keep that in its signature.
      return [whole(part.type === "reasoning" ? textPart(part.text || "(hidden)") : part, owners[role])];
    }),
  );
  return pieces.filter(({ content }) => content.type !== "text" || isWorthOmitting(content.text));
}

function pieceOf(place: Place, content: ContentPart, owner: string): Piece {
  const what = content.type === "text" ? "text" : `${nounOf(content)} (${content.mediaType})`;
  return { place, content, description: `${what} in ${owner}` };
}

function isWorthOmitting(text: string): boolean {
  const isNote = text.replace(lead, "").startsWith(noteStart) || text.startsWith(budgetNoteStart);
  return /\S/.test(text) && !isPendingText(text) && !isNote;
}

function nounOf({ type }: ContentPart): string {
  return type === "image" ? "an image" : "a file";
}

/** Undefined unless the arguments are a JSON object. */
function fieldsOf(text: string): [string, unknown][] | undefined {
  const input = parseJson(text);
  return isRecord(input) ? Object.entries(input) : undefined;
}

/**
 * The messages with a note at each of these places. The others stay the same objects, which keeps caches valid. `code`
 * is the omission's.
 */
export function withNotesAt(messages: readonly Message[], places: readonly Place[], code?: string): Message[] {
  const chosen = new Map<number, Place[]>();
  for (const place of places) chosen.set(place[0], [...(chosen.get(place[0]) ?? []), place]);
  return messages.map((message, at) => {
    const own = chosen.get(at);
    if (!own) return message;
    const content = message.content.map((part: Part, index) => {
      const inner = new Set(own.filter((place) => place[1] === index).map((place) => place[2]));
      return inner.size === 0 ? part : withNotesIn(part, inner, code === attachmentBudgetCode);
    });
    // Each part has become one that its message's role allows.
    return { ...message, content } as Message;
  });
}

/** `inner` holds undefined for the whole part. A changed part loses its vendor's signature, which no longer fits it. */
function withNotesIn(part: Part, inner: ReadonlySet<number | undefined>, isForBudget: boolean): Part {
  const isWhole = inner.has(undefined);
  switch (part.type) {
    case "result": {
      const outcome = part.isError ? "The call ended with an error." : "The call ran. Do not repeat it.";
      const noted = (one: ContentPart): ContentPart =>
        textPart(isForBudget ? `${budgetNote(one)}\n` : `${noteFor(one)} ${outcome}\n`);
      return { ...part, content: part.content.map((one, at) => (inner.has(at) ? noted(one) : one)) };
    }
    case "call": {
      const kept = (isWhole ? [] : (fieldsOf(part.arguments) ?? [])).filter((_, at) => !inner.has(at));
      const input = { ...Object.fromEntries(kept), omitted: textNote };
      return { type: "call", id: part.id, name: part.name, arguments: JSON.stringify(input) };
    }
    case "reasoning":
      return { type: "reasoning", text: textNote };
    case "text": {
      const lines = isWhole ? [part.text] : part.text.split("\n");
      return textPart(lines.map((line, at) => (isWhole || inner.has(at) ? noteForText(line) : line)).join("\n"));
    }
    default:
      return textPart(isForBudget ? budgetNote(part) : noteFor(part));
  }
}

/** The note holds nothing of the piece, not even a file's name, since that may be what was refused. */
function noteFor(content: ContentPart): string {
  return content.type === "text" ? textNote : `${noteStart} ${nounOf(content)} that was here.]`;
}

export function noteForText(text: string): string {
  return (lead.exec(text)?.[0] ?? "") + textNote;
}
