import { type AssistantPart, type ContentPart, isRecord, type ToolChoice, type ToolSpec } from "@agent/contracts";
import { cached, cachedInContext } from "../cached.ts";
import { record } from "../loose-json.ts";
import { geminiSchema } from "../schemas/gemini-schema.ts";
import { argumentsObject } from "../wire/call-arguments.ts";
import { mediaIn, resultText, userParts } from "../wire/content-parts.ts";
import { alternating, splitOffMedia, splitSystem, type Turn } from "../wire/conversation.ts";
import type { RequestWriter } from "../wire/protocol.ts";
import { bodyText, toolFields, wellFormedJson } from "../wire/request-body.ts";
import { ownData, type Target } from "../wire/target.ts";
import { wireName } from "../wire/tool-names.ts";

/** The placeholder that Gemini accepts as the signature of a call that another model made. */
const unsigned = "skip_thought_signature_validator";

export function geminiWriter(target: Target): RequestWriter {
  // A turn's text is cached together with the turn before it, because results take their ids from that turn's calls.
  const write = cachedInContext((turn: Turn, previous: Turn | undefined) =>
    wellFormedJson(contentOf(turn, previous, target)),
  );
  const toolTexts = cached((tools: readonly ToolSpec[]) => {
    const functionDeclarations = tools.map((tool) =>
      toolFields({ ...tool, inputSchema: geminiSchema(tool.inputSchema) }, "parametersJsonSchema"),
    );
    return tools.length === 0 ? [] : [wellFormedJson({ functionDeclarations })];
  });
  const schemaOf = cached(geminiSchema);

  return ({ messages, tools, settings, output, anyJson, stop }) => {
    const { system, rest } = splitSystem(messages);
    const calling = callingConfig(settings.toolChoice);
    // Gemini refuses JSON output together with a forced call.
    const wantsJson = (output || anyJson) && calling?.mode !== "ANY";
    const fields = {
      systemInstruction: system ? { parts: [{ text: system }] } : undefined,
      toolConfig: calling && { functionCallingConfig: calling },
      generationConfig: {
        temperature: settings.temperature,
        maxOutputTokens: settings.maxOutputTokens,
        stopSequences: stop,
        ...(wantsJson && { responseMimeType: "application/json", responseJsonSchema: output && schemaOf(output) }),
      },
    };
    const turns = alternating(target.quirks.mediaInResults === false ? splitOffMedia(rest) : rest);
    const contents = turns.map((turn, at) => write(turn, turns[at - 1]));
    return { body: bodyText(fields, settings.extraParams, { tools: toolTexts(tools), contents }) };
  };
}

function callingConfig(choice: ToolChoice | undefined): { mode: string; allowedFunctionNames?: string[] } | undefined {
  if (isRecord(choice)) return { mode: "ANY", allowedFunctionNames: [wireName(choice.name)] };
  return choice && { mode: choice === "required" ? "ANY" : choice.toUpperCase() };
}

function contentOf(turn: Turn, previous: Turn | undefined, target: Target): object {
  if (turn.role === "user") return { role: "user", parts: userParts(turn.content).map(contentPart) };
  if (turn.role === "assistant") return { role: "model", parts: modelParts(turn.content, target) };

  const calls = previous?.role === "assistant" ? previous.content.filter((part) => part.type === "call") : [];
  const nestsMedia = target.quirks.mediaInResults !== false;
  const parts = turn.content.map(({ name, content, isError }, at) => {
    const media = nestsMedia ? mediaIn(content).map(contentPart) : [];
    const functionResponse = {
      id: calls[at] && idOf(calls[at], target),
      name: wireName(name),
      response: { [isError ? "error" : "output"]: resultText(content) },
      parts: media.length > 0 ? media : undefined,
    };
    return { functionResponse };
  });
  return { role: "user", parts };
}

function contentPart(part: ContentPart): object {
  if (part.type === "text") return { text: part.text };
  const mimeType = part.mediaType;
  return part.url === undefined
    ? { inlineData: { mimeType, data: part.data } }
    : { fileData: { mimeType, fileUri: part.url } };
}

/**
 * An assistant's turn as Gemini's parts. Each signature must go back on the part that carried it, even if that part is
 * empty.
 */
function modelParts(parts: AssistantPart[], target: Target): object[] {
  const firstCall = parts.find((part) => part.type === "call");
  return parts.flatMap((part): object[] => {
    const data = ownData(part, target);
    const thoughtSignature = data?.signature;
    if (part.type === "call") {
      const functionCall = { id: idOf(part, target), name: wireName(part.name), args: argumentsObject(part.arguments) };
      return [{ functionCall, thoughtSignature: thoughtSignature ?? (part === firstCall ? unsigned : undefined) }];
    }
    if (data?.part) return [record(data.part)];
    if (part.type === "reasoning") return data ? [{ text: part.text, thought: true, thoughtSignature }] : [];
    return part.text !== "" || thoughtSignature ? [{ text: part.text, thoughtSignature }] : [];
  });
}

/**
 * The id under which a call is sent. This model's own call keeps the id that Gemini gave it, if any. Another model's
 * call gets our id.
 */
function idOf(call: Extract<AssistantPart, { type: "call" }>, target: Target): unknown {
  const data = ownData(call, target);
  return data ? data.id : call.id;
}
