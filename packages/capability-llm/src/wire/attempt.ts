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
import { withOwnNames } from "./tool-names.ts";

/** Waits for `fill` to make the reply whole. However the attempt ends, what it used is reported. */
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
  // A vendor that has neither answered nor refused is taken to be at work. On abort, nobody waits for the throw below.
  const giveUp = (): void => {
    reply.hasBegun = true;
    report();
  };
  signal.addEventListener("abort", giveUp);
  try {
    await fill();
    const finished = reply.finish();
    return { ...finished, content: withOwnNames(finished.content, request.tools) };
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

/** Most vendors count only at the end, yet charge for a reply that is cut short. Undefined if it never began. */
function usageSoFar(reply: ReplyBuilder, { messages, tools }: ModelRequest): TokenUsage | undefined {
  const { usage, hasBegun, isWhole, estimatedOutput } = reply;
  // Anthropic's first event counts one or two tokens of output, whatever follows.
  if (!hasBegun || (usage && (isWhole || usage.outputTokens * 4 >= estimatedOutput))) return usage;
  const inputTokens = usage?.inputTokens || estimateMessages(messages) + estimateText(JSON.stringify(tools));
  return { ...usage, inputTokens, outputTokens: estimatedOutput, estimated: true };
}

export function replyCut(label: string): BelayError {
  const message = `The reply of model "${label}" was cut off or garbled. Try again later.`;
  return new BelayError("reply_cut", message, { class: "transient" });
}
