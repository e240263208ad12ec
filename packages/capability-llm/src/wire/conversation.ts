import { hash } from "node:crypto";
import {
  type AssistantPart,
  type ContentPart,
  type FilePart,
  type ImagePart,
  isRecord,
  type Message,
  textOf,
  textPart,
} from "@agent/contracts";
import { cached } from "../cached.ts";
import type { Target } from "./target.ts";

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

export function isSpoken(part: AssistantPart): boolean {
  return part.type === "call" || (part.type === "text" && /\S/.test(part.text));
}

/** Without blank text, which vendors refuse, and with text files as text, which all of them take. Never empty. */
export function userParts(parts: readonly ContentPart[]): ContentPart[] {
  const said = saidParts(parts);
  return said.length > 0 ? said : [textPart("(empty)")];
}

export function saidParts(parts: readonly ContentPart[]): ContentPart[] {
  return parts.flatMap((part): ContentPart[] => {
    if (part.type === "text") return /\S/.test(part.text) ? [part] : [];
    if (part.type === "file" && part.mediaType.startsWith("image/")) return [{ ...part, type: "image" }];
    if (part.data === undefined || !/^text\/|^application\/(json|xml|yaml)/.test(part.mediaType)) return [part];
    const name = part.type === "file" && part.name ? ` ${JSON.stringify(part.name)}` : "";
    return [textPart(`The file${name} holds:\n${Buffer.from(part.data, "base64").toString()}`)];
  });
}

export function mediaIn(parts: readonly ContentPart[]): (ImagePart | FilePart)[] {
  return saidParts(parts.filter(({ type }) => type !== "text")).filter((part) => part.type !== "text");
}

/** A result's text, with that of its text files. */
export function resultText(parts: readonly ContentPart[]): string {
  return textOf(parts.every(({ type }) => type === "text") ? parts : saidParts(parts));
}

export function urlOf(part: ImagePart | FilePart): string {
  return part.url ?? `data:${part.mediaType};base64,${part.data}`;
}

/** OpenAI tells a file's type by its name. */
export function fileName(part: FilePart): string {
  return part.name ?? `file.${part.mediaType.split("/").at(-1)}`;
}

/** The part's vendor data, if this very model issued it. */
export function ownData({ vendor }: AssistantPart, target: Target): Record<string, unknown> | undefined {
  const isOwn = vendor?.provider === target.provider && vendor.model === target.id;
  return isOwn && isRecord(vendor.data) ? vendor.data : undefined;
}

/** Sends a conversation's requests to the machine that holds its cache. Its opening is all that an adapter knows it by. */
export function cacheKeyOf(messages: readonly Message[], { cache, quirks }: Target): string | undefined {
  const first = cache && quirks.cache === "key" ? messages.find(({ role }) => role !== "system") : undefined;
  return first && keyFor(first);
}

const keyFor = cached(({ content }: Message) => shortHash(textOf(content)));

export function shortHash(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 22);
}
