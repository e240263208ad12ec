import { type Message, textOf, textPart } from "@agent/contracts";
import { cached } from "../cached.ts";
import { isSpoken, mediaIn } from "./content-parts.ts";

// What every adapter does to a history before it writes it.

export type Turn = Exclude<Message, { role: "system" }>;

/** The system messages that open a conversation, as one text, and the rest. */
export function splitSystem(messages: readonly Message[]): { system: string; rest: readonly Message[] } {
  const first = messages.findIndex(({ role }) => role !== "system");
  const opening = first === -1 ? messages : messages.slice(0, first);
  return {
    system: opening
      .map(({ content }) => textOf(content))
      .join("\n\n")
      .trim(),
    rest: messages.slice(opening.length),
  };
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
 * For a vendor that wants the user first, the two sides in turn, and no system message later on.
 * With `bridges`, the user may not follow a tool either. Messages that need no change keep their identity.
 */
export function alternating(messages: readonly Message[], { bridges = false } = {}): Turn[] {
  const turns: Turn[] = [];
  for (const [at, given] of messages.entries()) {
    const message = given.role === "system" ? asUser(given) : given;
    // Only a reply that the vendor has paused comes last, and it may hold nothing but the vendor's own blocks.
    if (message.role === "assistant" && !message.content.some(isSpoken) && at < messages.length - 1) continue;
    const last = turns.at(-1);
    if (!last && message.role !== "user") turns.push(opener);
    if (bridges && last?.role === "tool" && message.role === "user") turns.push(bridge);
    if (last?.role !== message.role) turns.push(message);
    else turns[turns.length - 1] = { role: last.role, content: [...last.content, ...message.content] } as Turn;
  }
  return turns;
}

/** For a vendor whose results hold text only: their images and files follow them, as the user's. */
export function withMediaApart(messages: readonly Message[]): readonly Message[] {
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
