import { randomUUID } from "node:crypto";
import { type ContentPart, type Message, type Part, yieldIfDue } from "@agent/contracts";
import { sendableAttachment, withSendableData } from "./content-parts.ts";

// Writing megabytes of base64 as JSON would copy them several times in the heap, and hold the event loop meanwhile.
// So a request is written with a short stand-in for each large attachment, and the bytes go to the socket as they are.

const shortestSetAside = 100_000;

/** Splits a text that was written with stand-ins into pieces that, in a row, hold the real bytes. */
export type Fill = (text: string) => string[];

/** The messages with stand-ins. Those that need none stay the same objects, which keeps the writers' caches valid. */
export async function withStandIns(given: readonly Message[]): Promise<{ messages: Message[]; fill: Fill }> {
  const messages = [...given];
  const bytes: string[] = [];
  // It is random, so that no text in the conversation can pass for a stand-in.
  let mark: string | undefined;

  async function lighter<One extends Part>(parts: readonly One[]): Promise<(One | ContentPart)[]> {
    const light: (One | ContentPart)[] = [];
    for (const part of parts) {
      if (part.type === "result") light.push({ ...part, content: await lighter(part.content) });
      else if ((part.type === "image" || part.type === "file") && isLarge(part)) {
        await yieldIfDue();
        const normal = sendableAttachment(part);
        // Only a normalised part's data is sure to be plain base64, which JSON need not escape.
        if (normal === part || normal.type === "text" || normal.data === undefined) light.push(part);
        else {
          mark ??= randomUUID();
          light.push(withSendableData(normal, `${mark}${bytes.push(normal.data) - 1}${mark}`));
        }
      } else light.push(part);
    }
    return light;
  }

  for (let at = 0; at < messages.length; at++) {
    const message = messages[at] as Message;
    if (!message.content.some(isLarge)) continue;
    // Each part has become one of the same kind.
    messages[at] = { ...message, content: await lighter<Part>(message.content) } as Message;
    await yieldIfDue();
  }
  const fill: Fill = (text) =>
    mark === undefined ? [text] : text.split(mark).map((piece, at) => (at % 2 ? (bytes[Number(piece)] ?? "") : piece));
  return { messages, fill };
}

function isLarge(part: Part): boolean {
  if (part.type === "result") return part.content.some(isLarge);
  return (part.type === "image" || part.type === "file") && (part.data?.length ?? 0) >= shortestSetAside;
}
