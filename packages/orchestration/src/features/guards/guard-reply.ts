import {
  isRecord,
  isSameJson,
  type Json,
  mapStrings,
  type OutputSchema,
  outputText,
  type ReplyPart,
  type ReplyView,
  type TaskOutput,
  type TextFilter,
  textOf,
} from "@agent/contracts";
import type { Correction } from "../../core/model-calls.ts";
import { type Guarding, joined, type Passed, pass } from "./hooks.ts";

export type Reply = Extract<TaskOutput, { type: "reply" }>;

/** Passes a model's reply through the `afterModel` hooks, and then through `onOutput` if it is the run's answer. */
export async function guardReply(guarding: Guarding, reply: Reply, schema?: OutputSchema): Promise<Passed<Reply>> {
  const isFinal = ({ problem, content }: Reply): boolean =>
    !guarding.context.purpose && !problem && !content.some(({ type }) => type === "call");
  const seen = await pass(guarding, "afterModel", reply, {
    view: (current) => ({ ...viewOf(current), final: isFinal(current) }),
    async replace(current, value) {
      const next = withView(current, checkedView(value));
      if (!isFinal(next) || (isFinal(current) && textOf(next.content) === textOf(current.content))) return next;
      if (textOf(next.content).trim() === "") throw new Error("its replacement has no text and no calls");
      const read = await schema?.read(textOf(next.content));
      if (read?.ok === false) throw new Error(`its replacement does not fit the schema: ${read.problems.join("; ")}`);
      return { ...next, value: read?.value as Json | undefined };
    },
  });
  if (seen.block || !isFinal(seen.state)) return seen;

  const answer = await pass(guarding, "onOutput", seen.state, {
    view: ({ value, content }) => (schema ? value : textOf(content).trim()),
    async replace(current, value) {
      if (!schema && (typeof value !== "string" || value.trim() === ""))
        throw new Error("its replacement must be text, since the agent has no output schema");
      // The schema validates what a model writes, and this value has already been converted by it. A redacted field
      // could also break a format. So the schema checks only a replacement of another type, such as text in place of an
      // object.
      const read = kindOf(value) === kindOf(current.value) ? undefined : await schema?.read(JSON.stringify(value));
      if (read?.ok === false) throw new Error(`its replacement does not fit the schema: ${read.problems.join("; ")}`);
      return { ...withView(current, { text: outputText(value) }), value: schema && (value as Json) };
    },
  });
  const asks = [seen.asks, answer.asks].filter(Boolean).join(" ") || undefined;
  const correction = joined(seen.correction, answer.correction);
  return { ...answer, changed: seen.changed || answer.changed, asks, correction };
}

/**
 * Marks a reply for correction: its calls are removed, and the correction is added to any problem that it already had.
 */
export function toCorrect(reply: Reply, correction: Correction): Reply {
  const problem = { ...correction, message: [reply.problem?.message, correction.message].filter(Boolean).join("\n") };
  return { ...reply, problem, content: reply.content.filter(({ type }) => type !== "call") };
}

function kindOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

/** The reply with the filter applied to its text, its reasoning, and its value or problem. */
export function filtered(reply: Reply, { clean }: TextFilter): Reply {
  const { text, reasoning } = viewOf(reply);
  const next = withView(reply, { text: clean(text), reasoning: clean(reasoning) });
  if (reply.problem) return { ...next, problem: { ...reply.problem, message: clean(reply.problem.message) } };
  return reply.value === undefined ? next : { ...next, value: mapStrings(reply.value, clean) };
}

/** A reply in the form in which hooks see it. */
export function viewOf({ content }: Reply): ReplyView {
  const view: ReplyView = { text: "", reasoning: "", calls: [] };
  for (const part of content) {
    if (part.type === "call") view.calls.push({ name: part.name, arguments: part.arguments });
    else view[part.type] += part.text;
  }
  return view;
}

/** The reply with a hook's changes. Parts that are unchanged are kept as they were, with their vendor's signature. */
function withView(reply: Reply, change: Partial<ReplyView>): Reply {
  const before = viewOf(reply);
  const { text = before.text, reasoning = before.reasoning, calls } = change;
  const hasSameCalls = calls === undefined || isSameJson(calls, before.calls);
  if (text === before.text && reasoning === before.reasoning && hasSameCalls) return reply;
  const own = (type: ReplyPart["type"]): ReplyPart[] => reply.content.filter((part) => part.type === type);
  const parts = (type: "reasoning" | "text", now: string): ReplyPart[] => {
    if (now === before[type]) return own(type);
    return now ? [{ type, text: now }] : [];
  };
  const content: ReplyPart[] = [
    ...parts("reasoning", reasoning),
    ...parts("text", text),
    // A reply that is to be corrected has no calls.
    ...(hasSameCalls || reply.problem ? own("call") : calls.map((call) => ({ type: "call" as const, ...call }))),
  ];
  return { ...reply, content };
}

function checkedView(value: unknown): Partial<ReplyView> {
  const { text = "", reasoning = "", calls = [] } = isRecord(value) ? value : { text: null };
  const isCall = (call: unknown): boolean =>
    isRecord(call) && typeof call.name === "string" && typeof call.arguments === "string";
  if (typeof text === "string" && typeof reasoning === "string" && Array.isArray(calls) && calls.every(isCall))
    return value as Partial<ReplyView>;
  throw new Error("its replacement must be { text, reasoning, calls } or some of them, with arguments as JSON text");
}

/** Passes a flow's output through the `onOutput` hooks. That output is a value, and not a model's reply. */
export function guardFlowOutput(guarding: Guarding, output: Json): Promise<Passed<Json>> {
  return pass(guarding, "onOutput", output, { view: (value) => value, replace: (_, value) => value as Json });
}
