import {
  type AssistantPart,
  type ContentPart,
  type Message,
  outputText,
  type ResultPart,
  textPart,
} from "@agent/contracts";
import type { Access } from "../access/access.ts";
import { turnsOf } from "../access/session-feed.ts";
import type { UiMessage, UiPart } from "../protocols/ui-messages/assistant-message.ts";
import { chatHistory } from "../protocols/ui-messages/history.ts";

const turnsInPage = 100;

/**
 * A session's messages for a customer. The model's own history will not do, since Belay writes corrections, memories and
 * tools' late results into it as messages of the user's. So they are made from the events that the customer may see.
 */
export async function saidMessages(
  access: Access,
  session: string,
  cursor: string | undefined,
): Promise<{ messages: Message[]; nextCursor?: string }> {
  await access.assertSession(session, "read");
  const page = await turnsOf(access, session, { before: cursor, limit: turnsInPage });
  const { messages, nextCursor } = await chatHistory(page, { sdk: 7, isCustomer: true }, false);
  return { messages: messages.flatMap(messagesOf), nextCursor };
}

function messagesOf({ role, parts }: UiMessage): Message[] {
  if (role === "user") return [{ role, content: parts.map(contentOf) }];
  const steps: UiPart[][] = [[]];
  for (const part of parts)
    if (part.type === "step-start") steps.push([]);
    else steps.at(-1)?.push(part);
  return steps
    .flatMap((step): Message[] => [
      { role, content: step.flatMap(replyOf) },
      { role: "tool", content: step.flatMap(resultOf) },
    ])
    .filter(({ content }) => content.length > 0);
}

function contentOf({ type, text, mediaType, url, filename }: UiPart): ContentPart {
  if (type === "text") return textPart(String(text));
  const source = { mediaType: String(mediaType), url: String(url) };
  return source.mediaType.startsWith("image/")
    ? { type: "image", ...source }
    : { type: "file", ...source, name: filename as string | undefined };
}

function replyOf(part: UiPart): AssistantPart[] {
  if (part.type === "text") return [textPart(String(part.text))];
  const name = toolOf(part);
  return name === undefined
    ? []
    : [{ type: "call", id: String(part.toolCallId), name, arguments: JSON.stringify(part.input) }];
}

function resultOf(part: UiPart): ResultPart[] {
  const { state, toolCallId, output, errorText = "The call was denied." } = part;
  const name = toolOf(part);
  if (name === undefined || !String(state).startsWith("output-")) return [];
  const isError = state !== "output-available";
  const content = [textPart(outputText(isError ? errorText : output))];
  return [{ type: "result", callId: String(toolCallId), name, content, isError }];
}

function toolOf({ type }: UiPart): string | undefined {
  return /^tool-(.+)/.exec(type)?.[1];
}
