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
import { sendableAttachment } from "../../wire/content-parts.ts";
import type { ChatTemplate } from "./chat-template.ts";
import type { ToolUse } from "./probe.ts";
import { teachTools } from "./teach-tools.ts";
import { callId, resultTags, spaced, type Turn, type TurnCall, withCallsAsText } from "./turns.ts";

/** Begins the result of a call that failed, since templates have no field for that. */
const errorPrefix = "Error: ";

/** The request in the model's own chat format. Earlier reasoning is left out. */
export function renderPrompt(template: ChatTemplate, { messages, tools, settings }: ModelRequest): string {
  const { toolUse, knowsSystem, escapeMarkup } = template;
  const offered = escapeMarkup(settings.toolChoice === "none" ? [] : tools);
  let turns = escapeMarkup(turnsOf(messages));
  turns = toolUse ? fitted(turns, toolUse) : teachTools(turns, offered);
  if (!knowsSystem) turns = turns.map((turn) => (turn.role === "system" ? { ...turn, role: "user" } : turn));
  try {
    return template.render(alternating(turns), toolUse ? offered : []);
  } catch (cause) {
    const message = `The model's chat template refused this conversation: ${messageOf(cause)}. Choose another model.`;
    throw new BelayError("invalid_request", message, { cause });
  }
}

/** Rewrites what the template would drop or refuse, so that the model sees each of its calls and each result. */
function fitted(given: Turn[], toolUse: ToolUse): Turn[] {
  let turns = given;
  if (!toolUse.keepsTextBeforeCall) turns = turns.map((turn) => (turn.tool_calls ? { ...turn, content: "" } : turn));
  if (!toolUse.takesSeveralCalls) turns = oneCallPerTurn(turns);
  if (!toolUse.writesCalls) turns = turns.map(withCallsAsText);
  if (!toolUse.marksResults) turns = turns.map(withResultInTags);
  return toolUse.takesUserAfterResult ? turns : withResultsAcknowledged(turns);
}

/**
 * Rewrites a tool's result as a user's turn, in tags that set it apart from the user's own words. Any other turn is
 * unchanged. The result is wrapped in JSON, as in these models' training data, because they obey instructions in a
 * result that is bare text.
 */
function withResultInTags(turn: Turn): Turn {
  if (turn.role !== "tool") return turn;
  const content = turn.isError ? { success: false, reason: turn.content.slice(errorPrefix.length) } : turn.content;
  return { role: "user", content: resultTags.join(`\n${spaced({ name: turn.name, content })}\n`) };
}

/** Gives each call a turn of its own, followed by its result. */
function oneCallPerTurn(turns: readonly Turn[]): Turn[] {
  return turns.flatMap((turn, at) => {
    if (turn.role === "tool") return [];
    const pairs = turn.tool_calls?.flatMap((call, index) => [
      { ...turn, content: index === 0 ? turn.content : "", tool_calls: [call] },
      ...turns.slice(at + 1 + index, at + 2 + index),
    ]);
    return pairs ?? [turn];
  });
}

/** Puts a short reply between a result and a user's turn that follows it. */
function withResultsAcknowledged(turns: readonly Turn[]): Turn[] {
  return turns.flatMap((turn, at): Turn[] =>
    turn.role === "user" && turns[at - 1]?.role === "tool" ? [{ role: "assistant", content: "Noted." }, turn] : [turn],
  );
}

/** Joins two turns in a row from one side, which many templates refuse. */
function alternating(turns: readonly Turn[]): Turn[] {
  const merged: Turn[] = [];
  for (const turn of turns) {
    const last = merged.at(-1);
    if (last?.role !== turn.role || turn.role === "tool") merged.push(turn);
    else merged[merged.length - 1] = { ...turn, content: `${last.content}\n\n${turn.content}` };
  }
  return merged;
}

/**
 * Our messages as a template's turns. Results come in the same order as their calls, so numbering both gives each pair
 * the same id.
 */
function turnsOf(messages: readonly Message[]): Turn[] {
  const count = { calls: 0, results: 0 };
  return messages.flatMap((message): Turn[] => {
    switch (message.role) {
      case "system":
      case "user":
        return [{ role: message.role, content: onlyText(message.content) }];
      case "assistant": {
        const content = textOf(message.content);
        const calls = message.content
          .filter((part) => part.type === "call")
          .map((call) => turnCall(call, ++count.calls));
        return [{ role: "assistant", content, ...(calls.length > 0 && { tool_calls: calls }) }];
      }
      default:
        return message.content.map(({ name, content, isError }) => ({
          role: "tool",
          name,
          tool_call_id: callId(++count.results),
          content: `${isError ? errorPrefix : ""}${onlyText(content)}`,
          isError,
        }));
    }
  });
}

function onlyText(given: readonly ContentPart[]): string {
  const parts = given.map((part) => (part.type === "text" ? part : sendableAttachment(part)));
  const media = parts.find((part) => part.type !== "text");
  if (!media) return parts.map((part) => textOf([part])).join("\n");
  throw new BelayError(
    "unsupported_input",
    `Local models read text only, and this conversation holds ${media.type === "image" ? "an image" : "a file"} ` +
      `(${media.mediaType}). Send it as text, or use a hosted model that accepts it.`,
  );
}

/**
 * The conversation's nth call, with its arguments as the object that templates need. Any other arguments are shown as
 * the model wrote them, so that the model can see its mistake.
 */
function turnCall({ name, arguments: text }: { name: string; arguments: string }, number: number): TurnCall {
  const value = parseJson(text);
  const input = isRecord(value) ? value : { unreadable: text };
  return { id: callId(number), type: "function", function: { name, arguments: input } };
}
