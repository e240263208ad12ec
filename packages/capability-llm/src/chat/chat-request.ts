import { BelayError, isRecord, type JsonSchema, type Message, type ToolChoice, type ToolSpec } from "@agent/contracts";
import { cached } from "../cached.ts";
import { openAiRules, strictSchema } from "../schemas/strict-schema.ts";
import { cacheKeyOf } from "../wire/cache-key.ts";
import { alternating, joinSystem, splitOffMedia, splitSystem } from "../wire/conversation.ts";
import type { RequestWriter } from "../wire/protocol.ts";
import { bodyText, toolFields, wellFormedJson } from "../wire/request-body.ts";
import type { Target } from "../wire/target.ts";
import { wireName } from "../wire/tool-names.ts";
import { chatMessages, withCacheMark } from "./chat-messages.ts";

/**
 * Makes the function that writes one model's requests. Each message is serialised once, however many requests hold it.
 */
export function chatWriter(target: Target): RequestWriter {
  const { quirks, stream } = target;
  const messageText = cached((message: Message) => chatMessages(message, target).map(wellFormedJson).join(","));
  const markedText = (message: Message): string =>
    withCacheMark(chatMessages(message, target)).map(wellFormedJson).join(",");
  const toolTexts = cached((tools: readonly ToolSpec[]) =>
    tools.map((tool) => wellFormedJson({ type: "function", function: toolFields(tool, "parameters") })),
  );
  const formatOf = cached((output: JsonSchema) => {
    const strict = quirks.strictOutput ? strictSchema(output, openAiRules) : undefined;
    const format = strict ? { schema: strict, strict: true } : { schema: output };
    return { type: "json_schema", json_schema: { name: "answer", ...format } };
  });
  const choiceOf = (choice: ToolChoice | undefined): unknown => {
    if (isRecord(choice)) return { type: "function", function: { name: wireName(choice.name) } };
    return choice === "required" ? (quirks.requiredChoice ?? choice) : choice;
  };

  return ({ messages: given, tools, settings, output, anyJson, stop }) => {
    if (Number(settings.extraParams?.n) > 1) {
      throw new BelayError(
        "invalid_config",
        "settings.extraParams.n asks for several replies, but a step has one. Remove it.",
      );
    }
    const apart = splitOffMedia(given);
    const messages = quirks.turns ? inTurns(apart, quirks.turns === "bridged") : apart;
    const marks = target.cache && quirks.cache === "marks";
    const history = messages.map((message, at) =>
      marks && (at === 0 || at === messages.length - 1) ? markedText(message) : messageText(message),
    );
    const fields = {
      model: target.id,
      stream,
      stream_options: stream && quirks.asksForUsage !== false ? { include_usage: true } : undefined,
      temperature: settings.temperature,
      tool_choice: choiceOf(settings.toolChoice),
      response_format: output ? formatOf(output) : anyJson ? { type: "json_object" } : undefined,
      stop,
      prompt_cache_key: cacheKeyOf(given, target),
      [quirks.outputCapField ?? "max_tokens"]: settings.maxOutputTokens,
      ...quirks.params,
    };
    const lists = { tools: toolTexts(tools), messages: history.filter((text) => text !== "") };
    return { body: bodyText(fields, settings.extraParams, lists) };
  };
}

function inTurns(messages: readonly Message[], bridges: boolean): readonly Message[] {
  const { system, rest } = splitSystem(messages);
  return joinSystem(system, alternating(rest, { bridges }));
}
