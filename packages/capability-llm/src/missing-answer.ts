import {
  BelayError,
  type ModelReply,
  type ModelRequest,
  type ParsedReply,
  type ReplyPart,
  type ReplyProblem,
  textOf,
} from "@agent/contracts";
import { endsInThought } from "./parsing/thinking/think-block.ts";

// A reply can lack an answer for three reasons, and each has its own remedy: the output limit must be raised, the
// model must be asked to go on, or the request must be sent again.

/** If reasoning took this share of a reply that was cut off, the limit is to blame, and not the length of the call or answer. */
const mostOfReply = 0.5;

const emptyTurn: ReplyProblem = {
  code: "no_answer",
  message: "Your reply was empty. Go on from the results that you have: give your answer, or make the next call.",
};

const onlyReasoning: ReplyProblem = {
  code: "no_answer",
  message: "Your reply held only reasoning, and calls inside reasoning do not run. Answer, or call a tool.",
};

/**
 * Throws if the output limit cut a reply off because the model's reasoning had used it up. A correction would only pay
 * for the same reasoning again, under the same limit.
 */
export function checkRoomToAnswer(reply: ModelReply, parsed: ParsedReply, request: ModelRequest, label: string): void {
  if (reply.finish !== "length") return;
  const text = textOf(parsed.content);
  const hasCall = parsed.problem !== undefined || parsed.content.some(({ type }) => type === "call");
  const wasReasoning =
    reply.content.at(-1)?.type === "reasoning" || (!hasCall && (!/\S/.test(text) || endsInThought(text)));
  // Half of a plain answer is still returned, but half of a call or of typed output is of no use.
  const isUseless = hasCall || request.output !== undefined;
  if (!wasReasoning && !(isUseless && reasoningShare(reply, parsed) >= mostOfReply)) return;

  const { maxOutputTokens } = request.settings;
  const limit = maxOutputTokens === undefined ? "output limit" : `output limit of ${maxOutputTokens} tokens`;
  const message = `Model "${label}" used up its ${limit} on reasoning, before it could answer. Set a higher settings.maxOutputTokens, or ask for less reasoning, then resume.`;
  throw new BelayError("output_limit_reached", message);
}

/** What to tell a model whose reply has no text and no call. Throws if the request should be sent again instead. */
export function problemOfSilence(
  reply: ModelReply,
  parsed: ParsedReply,
  { messages }: ModelRequest,
  label: string,
): ReplyProblem {
  if (parsed.content.some(({ type }) => type === "reasoning")) return onlyReasoning;
  // Once it has tools' results, Claude may end its turn with nothing, and does so again until it gets a new message.
  // A gateway's fault looks the same, but reports no usage. Asking only once leaves a lasting fault to the retries and
  // the fallback models.
  const last = messages.at(-1);
  const isByChoice = last?.role === "tool" || (reply.usage && messages.some(({ role }) => role === "tool"));
  if (isByChoice && !textOf(last?.content ?? []).endsWith(emptyTurn.message)) return emptyTurn;
  const message = `Model "${label}" gave an empty reply. Try again later.`;
  throw new BelayError("empty_reply", message, { class: "transient" });
}

/** How much of a reply is reasoning, from 0 to 1. It is measured in characters if the vendor has not counted it. */
function reasoningShare({ usage, content }: ModelReply, parsed: ParsedReply): number {
  if (usage?.reasoningTokens) return usage.reasoningTokens / usage.outputTokens;
  return lengthOf(parsed.content.filter(({ type }) => type === "reasoning")) / lengthOf(content);
}

function lengthOf(parts: readonly ReplyPart[]): number {
  return parts.reduce((sum, part) => sum + (part.type === "call" ? part.name + part.arguments : part.text).length, 0);
}
