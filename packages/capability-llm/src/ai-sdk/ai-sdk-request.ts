import { type AssistantPart, type ContentPart, isRecord, type ModelRequest, type ResultPart } from "@agent/contracts";
import { openAiRules, strictSchema } from "../schemas/strict-schema.ts";
import { argumentsObject } from "../wire/call-arguments.ts";
import { resultText, userParts } from "../wire/content-parts.ts";
import { alternating, splitOffMedia, splitSystem, type Turn } from "../wire/conversation.ts";
import { fitSchemas } from "../wire/fit-schemas.ts";
import { toolFields, wellFormedJson } from "../wire/request-body.ts";
import { ownData, type Target } from "../wire/target.ts";
import { wireName } from "../wire/tool-names.ts";

/** The request as the options of the SDK's `doStream`. `version` is the model's `specificationVersion`. */
export function callOptions(request: ModelRequest, target: Target, version: string): object {
  const { messages, tools, settings, output, stop } = fitSchemas(request, target.quirks);
  const { system, rest } = splitSystem(messages);
  const prompt = [
    ...(system ? [{ role: "system", content: system.toWellFormed() }] : []),
    // Not every provider takes images and files in a tool's result, so they are sent in a user's message after it.
    ...alternating(splitOffMedia(rest)).map((turn) => ({ role: turn.role, content: partsOf(turn, target, version) })),
  ];
  const mark = target.cache && /claude|nova/.test(target.id) ? cacheMark : undefined;
  const functions = tools.map((tool) => ({ type: "function", ...toolFields(tool, "inputSchema") }));
  const choice = tools.length > 0 ? settings.toolChoice : undefined;
  // Some providers enforce a schema by forcing a call to a tool of their own. The agent's tools could then not be
  // called, so the schema is sent only when it has none.
  const schema = output && tools.length === 0 ? strictSchema(output, openAiRules) : undefined;
  return {
    prompt: prompt.map((message, at) =>
      mark && (at === 0 || at === prompt.length - 1) ? { ...message, providerOptions: mark } : message,
    ),
    tools: functions.length > 0 ? functions : undefined,
    toolChoice: isRecord(choice) ? { type: "tool", toolName: wireName(choice.name) } : choice && { type: choice },
    responseFormat: schema && { type: "json", name: "answer", schema },
    temperature: settings.temperature,
    maxOutputTokens: settings.maxOutputTokens,
    stopSequences: stop,
    providerOptions: settings.extraParams,
  };
}

/** Asks for prompt caching. Each of the SDK's providers reads the key with its own name and ignores the other. */
const cacheMark = {
  anthropic: { cacheControl: { type: "ephemeral" } },
  bedrock: { cachePoint: { type: "default" } },
};

function partsOf(turn: Turn, target: Target, version: string): object[] {
  if (turn.role === "user") return userParts(turn.content).map((part) => contentPart(part, version));
  if (turn.role === "assistant") return turn.content.flatMap((part) => assistantPart(part, target));
  return turn.content.map(resultPart);
}

function contentPart(part: ContentPart, version: string): object {
  if (part.type === "text") return { type: "text", text: part.text.toWellFormed() };
  const url = part.url === undefined ? undefined : new URL(part.url);
  const tagged = url ? { type: "url", url } : { type: "data", data: part.data };
  const filename = part.type === "file" ? part.name : undefined;
  return { type: "file", mediaType: part.mediaType, filename, data: version === "v4" ? tagged : (url ?? part.data) };
}

function assistantPart(part: AssistantPart, target: Target): object[] {
  const data = ownData(part, target);
  const providerOptions = data?.metadata;
  if (part.type === "call") {
    const input = JSON.parse(wellFormedJson(argumentsObject(part.arguments)));
    return [{ type: "tool-call", toolCallId: part.id, toolName: wireName(part.name), input, providerOptions }];
  }
  const isSent = part.type === "text" ? /\S/.test(part.text) : data !== undefined;
  return isSent ? [{ type: part.type, text: part.text.toWellFormed(), providerOptions }] : [];
}

function resultPart({ callId, name, content, isError }: ResultPart): object {
  const output = { type: isError ? "error-text" : "text", value: resultText(content).toWellFormed() || "(empty)" };
  return { type: "tool-result", toolCallId: callId, toolName: wireName(name), output };
}
