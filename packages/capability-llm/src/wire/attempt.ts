import {
  BelayError,
  estimateMessages,
  estimateText,
  type GenerateOptions,
  isBelayError,
  type ModelReply,
  type ModelRequest,
  type TokenUsage,
} from "@agent/contracts";
import type { ReplyBuilder } from "./reply-builder.ts";
import { withRealNames } from "./tool-names.ts";

/**
 * Runs one attempt: waits for `fill` to complete `reply`, and returns the result. If the attempt fails or is aborted,
 * the tokens used so far are still reported.
 */
export async function attempt(
  reply: ReplyBuilder,
  request: ModelRequest,
  { signal, onUsage }: GenerateOptions,
  fill: () => Promise<void>,
): Promise<ModelReply> {
  const report = (): TokenUsage | undefined => {
    const usage = usageSoFar(reply, request);
    if (usage) onUsage?.(usage);
    return usage;
  };
  // On abort, the caller does not wait for the error below, so usage is reported at once. A vendor that has neither
  // answered nor refused is assumed to be working, and so charging.
  const giveUp = (): void => {
    reply.hasBegun = true;
    report();
  };
  signal.addEventListener("abort", giveUp);
  try {
    await fill();
    const finished = reply.finish();
    return { ...finished, content: withRealNames(finished.content, request.tools) };
  } catch (error) {
    reply.hasBegun ||= isBelayError(error) && error.code === "idle_timeout";
    const usage = report();
    throw isBelayError(error)
      ? new BelayError(error.code, error.message, { ...error, usage, cause: error.cause })
      : error;
  } finally {
    signal.removeEventListener("abort", giveUp);
  }
}

/**
 * The usage of an unfinished attempt, or undefined if the vendor never began. Most vendors report usage only at the
 * end, yet charge for a reply that is cut short, so it is estimated.
 */
function usageSoFar(reply: ReplyBuilder, request: ModelRequest): TokenUsage | undefined {
  const { usage, hasBegun, isComplete, estimatedOutput } = reply;
  // A count far below the estimate is not trusted: Anthropic's first event reports one or two output tokens, whatever
  // follows.
  if (!hasBegun || (usage && (isComplete || usage.outputTokens * 4 >= estimatedOutput))) return usage;
  const inputTokens = usage?.inputTokens || estimateInput(request);
  return { ...usage, inputTokens, outputTokens: estimatedOutput, estimated: true };
}

/** An estimate of a request's input tokens. */
export function estimateInput({ messages, tools }: ModelRequest): number {
  return estimateMessages(messages) + estimateText(JSON.stringify(tools));
}
