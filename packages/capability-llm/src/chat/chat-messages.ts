import { type AssistantPart, type ContentPart, type Message, textOf } from "@agent/contracts";
import { records } from "../loose-json.ts";
import { argumentsJson } from "../wire/call-arguments.ts";
import { fileName, isTextOrCall, resultText, urlOf, userParts } from "../wire/content-parts.ts";
import { ownData, type Target } from "../wire/target.ts";
import { wireName } from "../wire/tool-names.ts";

type Wire = Record<string, unknown>;

/** One of our messages as Chat Completions messages. An empty reply gives none, and tool results give one each. */
export function chatMessages(message: Message, target: Target): Wire[] {
  switch (message.role) {
    case "system":
      return [{ role: "system", content: textOf(message.content) }];
    case "user":
      return [user(message.content, target)];
    case "assistant":
      return message.content.some(isTextOrCall) ? [assistant(message.content, target)] : [];
    case "tool":
      return message.content.map(({ callId, content }) => ({
        role: "tool",
        tool_call_id: callId,
        content: resultText(content),
      }));
  }
}

/** Asks for everything up to the end of these messages to be cached. */
export function withCacheMark(messages: readonly Wire[]): Wire[] {
  const last = messages.at(-1);
  if (!last) return [];
  const parts =
    typeof last.content === "string" ? [{ type: "text", text: last.content || "(empty)" }] : records(last.content);
  const content = parts.map((part, at) =>
    at === parts.length - 1 ? { ...part, cache_control: { type: "ephemeral" } } : part,
  );
  return [...messages.slice(0, -1), { ...last, content }];
}

function user(given: readonly ContentPart[], { quirks }: Target): Wire {
  const parts = userParts(given);
  // Some servers accept content only as a string, so a list of parts is sent only when there is media.
  if (parts.every((part) => part.type === "text")) {
    return { role: "user", content: parts.map(({ text }) => text).join("\n\n") };
  }
  const content = parts.map((part) => {
    if (part.type === "text") return { type: "text", text: part.text };
    if (part.type === "image") return { type: "image_url", image_url: { url: urlOf(part) } };
    if (quirks.documentUrls) return { type: "document_url", document_url: urlOf(part) };
    return { type: "file", file: { filename: fileName(part), file_data: urlOf(part) } };
  });
  return { role: "user", content };
}

function assistant(parts: AssistantPart[], target: Target): Wire {
  const text = textOf(parts);
  const calls = parts.filter((part) => part.type === "call");
  const wire: Wire = { role: "assistant", content: text === "" ? null : text };
  if (target.quirks.needsReasoning) wire.reasoning_content = "";

  for (const part of parts) {
    const { field, details } = ownData(part, target) ?? {};
    if (part.type !== "reasoning") continue;
    if (field === "content") {
      const thinking = { type: "thinking", thinking: [{ type: "text", text: part.text }] };
      wire.content = text === "" ? [thinking] : [thinking, { type: "text", text }];
    } else if (typeof field === "string") wire[field] = part.text;
    if (!details) continue;
    // A reasoning detail can refer to a call by the vendor's id. Calls are sent back under our ids, so the reference is
    // changed to match.
    const ourIds = new Map(calls.map((call) => [ownData(call, target)?.id ?? call.id, call.id] as const));
    wire.reasoning_details = records(details).map((detail) => ({
      ...detail,
      id: ourIds.get(detail.id as string) ?? detail.id,
    }));
  }
  if (calls.length === 0) return wire;
  wire.tool_calls = calls.map((call) => ({
    id: call.id,
    type: "function",
    function: { name: wireName(call.name), arguments: argumentsJson(call.arguments) },
    extra_content: ownData(call, target)?.extra_content,
  }));
  return wire;
}
