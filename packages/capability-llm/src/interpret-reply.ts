import {
  type ActionParser,
  isRecord,
  type Json,
  type JsonSchema,
  type ModelReply,
  type ModelRequest,
  mapSubschemas,
  type OutputSchema,
  type ParsedReply,
  parseJson,
  type ReplyPart,
  type ReplyProblem,
  type TaskOutput,
  type ToolChoice,
  type ToolSpec,
  textOf,
} from "@agent/contracts";
import { checkParsed } from "./check-reply.ts";
import { record } from "./loose-json.ts";
import { checkRoomToAnswer, problemOfSilence } from "./missing-answer.ts";
import { withText } from "./parsing/reply-text.ts";
import { unreadableCall } from "./parsing/text-calls/block.ts";
import { describedCall } from "./parsing/text-calls/described-call.ts";
import { wholeJson } from "./parsing/text-calls/json-calls.ts";
import { splitThinking } from "./parsing/thinking/think-block.ts";

const maxCalls = 256;

/**
 * A tool that no model can call. A parser that is given only this tool still removes its labels and reasoning, but
 * leaves anything that looks like a call as text.
 */
const uncallable: ToolSpec = { name: "no such tool", description: "", inputSchema: {} };

type Rules = { parser: ActionParser; output?: OutputSchema; label: string };

/**
 * Parses a reply, then applies the rules that hold under any parser. A reply that breaks a rule comes back with a
 * `problem` and no calls, so that nothing runs and the model is asked to correct it. Throws if a
 * correction would not help.
 */
export async function interpretReply(reply: ModelReply, request: ModelRequest, rules: Rules): Promise<TaskOutput> {
  const { finish = "stop", modelVersion, contextWindow } = reply;
  const parsed = await parse(reply, request, rules);
  checkRoomToAnswer(reply, parsed, request, rules.label);
  const names = parsed.content.filter((part) => part.type === "call").map(({ name }) => name);
  const text = textOf(parsed.content);
  const result = (problem: ReplyProblem | undefined, value?: Json): TaskOutput => {
    const content = problem ? parsed.content.filter((part) => part.type !== "call") : parsed.content;
    return { type: "reply", content, finish, problem, modelVersion, contextWindow, value };
  };

  if (finish === "length" && (names.length > 0 || parsed.problem)) {
    const message =
      "Your reply reached the output limit (settings.maxOutputTokens) inside a tool call, so nothing ran. Send a shorter call.";
    return result({ code: "call_cut_off", message });
  }
  if (parsed.problem) return result(parsed.problem);
  // A call with no name may hold the arguments of another call, so none of the calls can be trusted.
  if (names.includes("")) return result(unreadableCall);
  if (names.length > maxCalls) {
    const message = `Your reply held ${names.length} tool calls, so nothing ran. Send at most ${maxCalls} at a time.`;
    return result({ code: "too_many_calls", message });
  }
  if (names.length === 0 && !/\S/.test(text)) return result(problemOfSilence(reply, parsed, request, rules.label));
  const choice = request.tools.length > 0 ? request.settings.toolChoice : undefined;
  const broken = reply.unforced || choice === "none" ? brokenChoice(choice, names) : undefined;
  if (broken) return result({ code: "tool_choice_ignored", message: broken });
  if (names.length > 0 || !rules.output) return result(undefined);

  if (finish === "length") {
    const message = "Your answer reached the output limit (settings.maxOutputTokens). Send a shorter one.";
    return result({ code: "invalid_output", message });
  }
  const answer = await rules.output.read(text);
  if (answer.ok) return result(undefined, answer.value as Json);
  const message = `Your answer does not fit its schema: ${answer.problems.join("; ")}. Send it again, as JSON and nothing else.`;
  return result({ code: "invalid_output", message });
}

async function parse(
  reply: ModelReply,
  { messages, tools }: ModelRequest,
  { parser, output, label }: Rules,
): Promise<ParsedReply> {
  const parsed = checkParsed(parser.parse(reply, tools), label);
  if (output && (parsed.problem || parsed.content.some(isCall)) && !reply.content.some(isCall)) {
    const { text } = splitThinking(textOf(reply.content));
    const isAnswer = hasOnlyFieldsOf(output.schema, parseJson(wholeJson(text) ?? ""));
    const withoutCalls = parsed.content.filter((part) => !isCall(part));
    if (isAnswer) return { content: withText(withoutCalls, text) };
  }
  // Reading prose as a described call is only a guess. If the model was just asked about it and repeats itself, its
  // text is taken as the answer.
  const wasAsked = textOf(messages.at(-1)?.content ?? []).endsWith(describedCall.message);
  return parsed.problem?.code === describedCall.code && wasAsked ? parser.parse(reply, [uncallable]) : parsed;
}

function brokenChoice(choice: ToolChoice | undefined, names: readonly string[]): string | undefined {
  if (choice === "none")
    return names.length > 0 ? "You may not call tools now, so nothing ran. Answer in text." : undefined;
  if (choice === "required")
    return names.length === 0 ? "You must call one of your tools before you answer." : undefined;
  if (!isRecord(choice) || (names.length > 0 && names.every((name) => name === choice.name))) return undefined;
  return `You must call ${choice.name} before anything else, so nothing ran. Call it now.`;
}

/**
 * Whether every field of `given` appears in the output schema. Such JSON is the agent's answer even if it looks like a
 * tool call, and must not be run as one.
 */
function hasOnlyFieldsOf(schema: JsonSchema, given: Json | undefined): boolean {
  const declared = new Set<string>();
  const collect = (inner: JsonSchema): JsonSchema => {
    for (const field of Object.keys(record(inner.properties))) declared.add(field);
    return mapSubschemas(inner, collect);
  };
  collect(schema);
  const fields = Object.keys(record(Array.isArray(given) ? given[0] : given));
  return fields.length > 0 && fields.every((field) => declared.has(field));
}

function isCall(part: ReplyPart): boolean {
  return part.type === "call";
}
