import type { Json } from "./json.ts";

/**
 * Opaque data that a vendor wants back unchanged, such as a signature. It is sent only to the provider and model that
 * issued it.
 */
export type VendorData = { provider: string; model: string; data: Json };

/** Bytes as base64, or an address that the vendor fetches. */
type Source = { data: string; url?: undefined } | { url: string; data?: undefined };

export type TextPart = { type: "text"; text: string; vendor?: VendorData };
export type ImagePart = { type: "image"; mediaType: string } & Source;
export type FilePart = { type: "file"; mediaType: string; name?: string } & Source;
export type Attachment = ImagePart | FilePart;
export type ReasoningPart = { type: "reasoning"; text: string; vendor?: VendorData };

/**
 * A tool call. Its `id` is made by Belay, never by the vendor. `arguments` is the text that the model wrote, and may
 * not be valid JSON.
 */
export type CallPart = { type: "call"; id: string; name: string; arguments: string; vendor?: VendorData };
export type ResultPart = { type: "result"; callId: string; name: string; content: ContentPart[]; isError: boolean };

/** A part of a user's message or of a tool's result. */
export type ContentPart = TextPart | ImagePart | FilePart;
export type AssistantPart = TextPart | ReasoningPart | CallPart;
export type Part = ContentPart | AssistantPart | ResultPart;

/**
 * A message never changes once it is in a history, so an adapter may cache by its identity.
 * An assistant message with calls is always followed by one tool message with a result for each, in the same order.
 */
export type Message =
  | { role: "system"; content: TextPart[] }
  | { role: "user"; content: ContentPart[] }
  | { role: "assistant"; content: AssistantPart[] }
  | { role: "tool"; content: ResultPart[] };

export function textPart(text: string): TextPart {
  return { type: "text", text };
}

/** Whether a file of this media type is sent to the model as text. */
export function isTextType(mediaType: string): boolean {
  return /^text\/|^application\/(json|xml|yaml)$/.test(mediaType);
}

/** The most base64 of images and files that any request to a model holds. */
export const largestAttachmentBytes = 50_000_000;

/**
 * The length of an attachment's base64, also where orchestration holds only a reference to it. Undefined for an address.
 */
export function encodedLength({ data, stored }: Attachment & { stored?: { length: number } }): number | undefined {
  return data?.length ?? stored?.length;
}

/** The text parts joined, without reasoning or calls. */
export function textOf(parts: readonly { type: string; text?: string }[]): string {
  let text = "";
  for (const part of parts) if (part.type === "text") text += part.text;
  return text;
}

/**
 * Says why a vendor would refuse these messages: one is empty, or calls and results do not pair up. Undefined if they
 * are valid.
 */
export function pairingFault(messages: readonly Message[]): string | undefined {
  const seen = new Set<string>();
  let open: string[] = [];
  for (const [index, message] of messages.entries()) {
    const where = `message ${index + 1}`;
    if (message.content.length === 0) return `${where} is empty`;
    const answered = message.role === "tool" ? message.content.map((result) => result.callId) : [];
    if (answered.length !== open.length || answered.some((id, at) => id !== open[at])) {
      return `${where} must hold results for [${open.join(", ")}], but holds [${answered.join(", ")}]`;
    }
    open = message.content.flatMap((part) => (part.type === "call" ? [part.id] : []));
    for (const id of open) {
      if (seen.has(id)) return `${where} uses the call id ${id} again`;
      seen.add(id);
    }
  }
  return open.length > 0 ? `the calls [${open.join(", ")}] have no results` : undefined;
}
