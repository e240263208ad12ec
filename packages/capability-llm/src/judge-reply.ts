import {
  type ActionParser,
  BelayError,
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
import { record } from "./loose-json.ts";
import { withText } from "./parsing/reply-text.ts";
import { unreadableCall } from "./parsing/text-calls/block.ts";
import { describedCall } from "./parsing/text-calls/described-call.ts";
import { wholeJson } from "./parsing/text-calls/json-calls.ts";
import { splitThinking } from "./parsing/thinking/think-block.ts";

const mostCalls = 256;

/** With only this tool, a parser still takes out its labels and reasoning, but leaves what looks like a call as text. */
const uncallable: ToolSpec = { name: "no such tool", description: "", inputSchema: {} };

type Judge = { parser: ActionParser; output?: OutputSchema; label: string };

/** Parses a reply, then applies the rules that hold under any parser. One that breaks a rule has none of its calls. */
export async function judgeReply(reply: ModelReply, request: ModelRequest, judge: Judge): Promise<TaskOutput> {
  const { finish = "stop", modelVersion } = reply;
  const parsed = await parse(reply, request, judge);
  const names = parsed.content.filter((part) => part.type === "call").map(({ name }) => name);
  const text = textOf(parsed.content);
  const result = (problem: ReplyProblem | undefined, value?: Json): TaskOutput => {
    const content = problem ? parsed.content.filter((part) => part.type !== "call") : parsed.content;
    return { type: "reply", content, finish, problem, modelVersion, value };
  };

  if (finish === "length" && (names.length > 0 || parsed.problem)) {
    const message = "Your reply reached the output limit inside a tool call, so nothing ran. Send a shorter call.";
    return result({ code: "call_cut_off", message });
  }
  if (parsed.problem) return result(parsed.problem);
  // Its arguments may belong to one of the others.
  if (names.includes("")) return result(unreadableCall);
  if (names.length > mostCalls) {
    const message = `Your reply held ${names.length} tool calls, so nothing ran. Send at most ${mostCalls} at a time.`;
    return result({ code: "too_many_calls", message });
  }
  if (names.length === 0 && !/\S/.test(text)) {
    if (finish === "stop" && !parsed.content.some((part) => part.type === "reasoning")) {
      const message = `Model "${judge.label}" gave an empty reply. Try again later.`;
      throw new BelayError("empty_reply", message, { class: "transient" });
    }
    const message = "Your reply held only reasoning, and calls inside reasoning do not run. Answer, or call a tool.";
    return result({ code: "no_answer", message });
  }
  const choice = request.tools.length > 0 ? request.settings.toolChoice : undefined;
  const broken = reply.unforced || choice === "none" ? brokenChoice(choice, names) : undefined;
  if (broken) return result({ code: "tool_choice_ignored", message: broken });
  if (names.length > 0 || !judge.output) return result(undefined);

  if (finish === "length") {
    return result({ code: "invalid_output", message: "Your answer reached the output limit. Send a shorter one." });
  }
  const answer = await judge.output.read(text);
  if (answer.ok) return result(undefined, answer.value as Json);
  const message = `Your answer does not fit its schema: ${answer.problems.join("; ")}. Send it again, as JSON and nothing else.`;
  return result({ code: "invalid_output", message });
}

async function parse(
  reply: ModelReply,
  { messages, tools }: ModelRequest,
  { parser, output }: Judge,
): Promise<ParsedReply> {
  const parsed = parser.parse(reply, tools);
  if (output && (parsed.problem || parsed.content.some(isCall)) && !reply.content.some(isCall)) {
    const { text } = splitThinking(textOf(reply.content));
    if (hasOnlyFieldsOf(output.schema, parseJson(wholeJson(text) ?? "")))
      return {
        content: withText(
          parsed.content.filter((part) => !isCall(part)),
          text,
        ),
      };
  }
  // Whether prose means a call is a guess, so a model that says the same again is believed.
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

/** An answer can be meant to look like a call, and must not then be run as one. */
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
