import {
  BelayError,
  type ContentPart,
  isRecord,
  type Message,
  type ModelRequest,
  messageOf,
  parseJson,
  textOf,
} from "@agent/contracts";
import type { ChatTemplate, Turn } from "./chat-template.ts";
import { teachTools } from "./teach-tools.ts";

/** The request in the model's own chat format. Earlier reasoning is left out. */
export function renderPrompt(template: ChatTemplate, { messages, tools, settings }: ModelRequest): string {
  const offered = settings.toolChoice === "none" ? [] : tools;
  let turns = messages.flatMap(turnsOf);
  if (!template.knowsTools) turns = teachTools(turns, offered);
  if (!template.knowsSystem) turns = turns.map((turn) => (turn.role === "system" ? { ...turn, role: "user" } : turn));
  try {
    return template.render(alternating(turns), template.knowsTools ? offered : []);
  } catch (cause) {
    const message = `The model's chat template refused this conversation: ${messageOf(cause)}. Choose another model.`;
    throw new BelayError("invalid_request", message, { cause });
  }
}

function turnsOf(message: Message): Turn[] {
  switch (message.role) {
    case "system":
    case "user":
      return [{ role: message.role, content: onlyText(message.content) }];
    case "assistant": {
      const calls: Turn["tool_calls"] = message.content
        .filter((part) => part.type === "call")
        .map(({ id, name, arguments: text }) => ({
          id,
          type: "function",
          function: { name, arguments: parsed(text) },
        }));
      return [{ role: "assistant", content: textOf(message.content), ...(calls.length > 0 && { tool_calls: calls }) }];
    }
    case "tool":
      return message.content.map(({ callId, name, content, isError }) => ({
        role: "tool",
        name,
        tool_call_id: callId,
        content: `${isError ? "Error: " : ""}${onlyText(content)}`,
      }));
  }
}

function onlyText(parts: readonly ContentPart[]): string {
  return parts
    .map((part) => {
      if (part.type === "text") return part.text;
      throw new BelayError(
        "unsupported_input",
        `Local models read text only, and this conversation holds ${part.type === "image" ? "an image" : "a file"} ` +
          `(${part.mediaType}). Send it as text, or use a hosted model that accepts it.`,
      );
    })
    .join("\n");
}

/** Arguments that are not a JSON object stay as the model wrote them, so that it can see its mistake. */
function parsed(text: string): unknown {
  const value = parseJson(text);
  return isRecord(value) ? value : text;
}

/** Many templates refuse two turns in a row from one side. */
function alternating(turns: readonly Turn[]): Turn[] {
  const merged: Turn[] = [];
  for (const turn of turns) {
    const last = merged.at(-1);
    if (last?.role !== turn.role || turn.role === "tool") merged.push(turn);
    else merged[merged.length - 1] = { ...turn, content: `${last.content}\n\n${turn.content}` };
  }
  return merged;
}
