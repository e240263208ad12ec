import { type Message, textOf, textPart } from "@agent/contracts";
import { cached } from "../cached.ts";
import { isTextOrCall, mediaIn } from "./content-parts.ts";

// The changes that the protocols make to a history before they write it into a request.

export type Turn = Exclude<Message, { role: "system" }>;

/** The system messages that open a conversation, as one text, and the rest. */
export function splitSystem(messages: readonly Message[]): { system: string; rest: readonly Message[] } {
  const first = messages.findIndex(({ role }) => role !== "system");
  const opening = first === -1 ? messages : messages.slice(0, first);
  const texts = opening.map(({ content }) => textOf(content));
  return { system: texts.join("\n\n").trim(), rest: messages.slice(opening.length) };
}

/** The inverse of `splitSystem`. */
export function joinSystem(system: string, rest: readonly Message[]): readonly Message[] {
  return system === "" ? rest : [{ role: "system", content: [textPart(system)] }, ...rest];
}

const opener: Turn = { role: "user", content: [textPart("(The conversation begins.)")] };
const bridge: Turn = { role: "assistant", content: [textPart("Noted.")] };

const asUser = cached(
  ({ content }: Message): Turn => ({
    role: "user",
    content: [textPart(`[From the system, not the user] ${textOf(content)}`)],
  }),
);

/**
 * Rewrites a history for a vendor that wants the user to speak first, the roles to alternate, and no system message
 * after the start. With `bridges`, a short reply is also put between a tool's result and a user's message. A message
 * that needs no change stays the same object, so its cached JSON is reused.
 */
export function alternating(messages: readonly Message[], { bridges = false } = {}): Turn[] {
  const turns: Turn[] = [];
  for (const [at, given] of messages.entries()) {
    const message = given.role === "system" ? asUser(given) : given;
    // A reply with no text or calls is dropped, unless it comes last. It is then one that the vendor has paused, and
    // may hold only the vendor's own blocks.
    if (message.role === "assistant" && !message.content.some(isTextOrCall) && at < messages.length - 1) continue;
    const last = turns.at(-1);
    if (!last && message.role !== "user") turns.push(opener);
    if (bridges && last?.role === "tool" && message.role === "user") turns.push(bridge);
    if (last?.role !== message.role) turns.push(message);
    else turns[turns.length - 1] = { role: last.role, content: [...last.content, ...message.content] } as Turn;
  }
  return turns;
}

/** For a vendor whose tool results can hold only text: adds their images and files as a user's message after them. */
export function splitOffMedia(messages: readonly Message[]): readonly Message[] {
  const hasMedia = (message: Message): boolean =>
    message.role === "tool" && message.content.some(({ content }) => content.some(({ type }) => type !== "text"));
  return messages.some(hasMedia)
    ? messages.flatMap((message) => (message.role === "tool" ? [message, ...mediaAfter(message)] : message))
    : messages;
}

const mediaAfter = cached(({ content }: Extract<Message, { role: "tool" }>): Message[] => {
  const media = content.flatMap((result) => mediaIn(result.content));
  return media.length === 0 ? [] : [{ role: "user", content: media }];
});
