import {
  type AssistantPart,
  type ContentPart,
  isRecord,
  type JsonSchema,
  type Message,
  type ToolSpec,
  textOf,
} from "@agent/contracts";
import { cached } from "../cached.ts";
import { nonEmpty, record, records } from "../loose-json.ts";
import { openAiRules, strictSchema } from "../schemas/strict-schema.ts";
import { cacheKeyOf } from "../wire/cache-key.ts";
import { argumentsJson } from "../wire/call-arguments.ts";
import { fileName, isTextOrCall, mediaIn, resultText, sendableParts, urlOf, userParts } from "../wire/content-parts.ts";
import { splitSystem } from "../wire/conversation.ts";
import type { RequestWriter } from "../wire/protocol.ts";
import { bodyText, merged, toolFields, wellFormedJson } from "../wire/request-body.ts";
import { ownData, type Target } from "../wire/target.ts";
import { wireName } from "../wire/tool-names.ts";

const minOutputTokens = 16;

export function responsesWriter(target: Target): RequestWriter {
  const itemTexts = cached((message: Message) => itemsOf(message, target).map(wellFormedJson));
  // Tools are not sent as strict, because strict mode makes every optional argument required and refuses many schemas.
  const toolTexts = cached((tools: readonly ToolSpec[]) =>
    tools.map((tool) => wellFormedJson({ type: "function", ...toolFields(tool, "parameters"), strict: false })),
  );
  const formatOf = cached((output: JsonSchema) => {
    const strict = strictSchema(output, openAiRules);
    return { type: "json_schema", name: "answer", schema: strict ?? output, strict: !!strict };
  });

  return ({ messages, tools, settings, output, anyJson }) => {
    const { system, rest } = splitSystem(messages);
    const { toolChoice: choice, maxOutputTokens } = settings;
    if (maxOutputTokens && maxOutputTokens < minOutputTokens) {
      target.warn(`would refuse a settings.maxOutputTokens below ${minOutputTokens}, so it is raised to that.`);
    }
    const format = output ? formatOf(output) : anyJson ? { type: "json_object" } : undefined;
    const fields = {
      model: target.id,
      stream: target.stream,
      // Belay keeps the history, so the vendor is asked to store nothing and to return its reasoning, encrypted, to be
      // sent back.
      store: false,
      include: target.quirks.reasons === false ? undefined : ["reasoning.encrypted_content"],
      instructions: system || undefined,
      temperature: settings.temperature,
      max_output_tokens: maxOutputTokens && Math.max(maxOutputTokens, minOutputTokens),
      tool_choice: isRecord(choice) ? { type: "function", name: wireName(choice.name) } : choice,
      text: format && { format },
      prompt_cache_key: cacheKeyOf(rest, target),
    };
    const lists = { tools: toolTexts(tools), input: rest.flatMap(itemTexts) };
    return { body: bodyText(fields, settings.extraParams && inResponsesTerms(settings.extraParams), lists) };
  };
}

/**
 * Moves the parameters of Chat Completions that this protocol has under other names, and refuses under the old ones.
 * The protocol is chosen from the model's name, so a user's `extraParams` may have been written for either.
 */
function inResponsesTerms(extraParams: Record<string, unknown>): Record<string, unknown> {
  const { reasoning_effort: effort, verbosity, max_completion_tokens: cap, ...rest } = extraParams;
  const moved = {
    ...(effort !== undefined && { reasoning: { effort } }),
    ...(verbosity !== undefined && { text: { verbosity } }),
    ...(cap !== undefined && { max_output_tokens: cap }),
  };
  return merged(moved, rest);
}

function itemsOf(message: Message, target: Target): object[] {
  switch (message.role) {
    case "system":
      return [{ type: "message", role: "system", content: textOf(message.content) }];
    case "user":
      return [{ type: "message", role: "user", content: userParts(message.content).map(inputPart) }];
    case "assistant":
      return outputItems(message.content, target);
    case "tool":
      return message.content.map(({ callId, content }) => ({
        type: "function_call_output",
        call_id: callId,
        output: mediaIn(content).length === 0 ? resultText(content) : sendableParts(content).map(inputPart),
      }));
  }
}

function inputPart(part: ContentPart): object {
  if (part.type === "text") return { type: "input_text", text: part.text };
  if (part.type === "image") return { type: "input_image", image_url: urlOf(part), detail: "auto" };
  if (part.url !== undefined) return { type: "input_file", file_url: part.url };
  return { type: "input_file", filename: fileName(part), file_data: urlOf(part) };
}

/**
 * An earlier reply as input items. OpenAI refuses an item's id without the reasoning before it, and reasoning without
 * the item after it. So a reply is sent back either complete, with its ids, or as plain text and calls.
 */
function outputItems(given: AssistantPart[], target: Target): object[] {
  const items = given.map((part) => ({ part, data: ownData(part, target) }));
  const last = items.findLastIndex(({ part }) => isTextOrCall(part));
  const parts = items.slice(0, last + 1);
  const isWhole = parts.every(
    ({ part, data }) => data && (data.item ? canReplay(record(data.item)) : nonEmpty(data.id) && isNotBlank(part)),
  );

  return parts.flatMap(({ part, data }): object[] => {
    if (data?.item) return isWhole ? [record(data.item)] : [];
    const id = isWhole ? data?.id : undefined;
    if (part.type === "call") {
      const name = wireName(part.name);
      return [{ type: "function_call", id, call_id: part.id, name, arguments: argumentsJson(part.arguments) }];
    }
    // Commentary before a final answer is stored as reasoning, but is sent back as the message that it originally was.
    if (!isNotBlank(part) || (part.type === "reasoning" && !data?.phase)) return [];
    if (id === undefined) return [{ type: "message", role: "assistant", content: part.text, phase: data?.phase }];
    const content = [{ type: "output_text", text: part.text, annotations: [] }];
    return [{ type: "message", id, role: "assistant", status: "completed", content, phase: data?.phase }];
  });
}

function isNotBlank(part: AssistantPart): boolean {
  return part.type === "call" || /\S/.test(part.text);
}

/**
 * Whether an item can be sent back. The vendor has stored nothing, so a reasoning item is of no use without its
 * content.
 */
function canReplay(item: Record<string, unknown>): boolean {
  return item.type !== "reasoning" || Boolean(nonEmpty(item.encrypted_content)) || records(item.content).length > 0;
}
