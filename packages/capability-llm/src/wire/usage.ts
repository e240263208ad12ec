import { estimateMessages, estimateText, type ModelRequest, type TokenUsage } from "@agent/contracts";
import type { ReplyBuilder } from "./reply-builder.ts";

const details = ["cachedInputTokens", "cacheWriteTokens", "reasoningTokens"] as const;

type Counts = { [Name in "inputTokens" | "outputTokens" | (typeof details)[number]]?: unknown };

export function count(value: unknown): number {
  return typeof value === "number" && value > 0 && value < Infinity ? value : 0;
}

/** The sum of these counts, without the details that are zero. */
export function usageOf(...all: (Counts | undefined)[]): TokenUsage {
  const sum = (name: keyof Counts): number => all.reduce((total, counts) => total + count(counts?.[name]), 0);
  const usage: TokenUsage = { inputTokens: sum("inputTokens"), outputTokens: sum("outputTokens") };
  for (const name of details) if (sum(name) > 0) usage[name] = sum(name);
  return usage;
}

/** Most vendors count only at the end, yet charge for a reply that is cut short. Undefined if it never began. */
export function usageSoFar(reply: ReplyBuilder, { messages, tools }: ModelRequest): TokenUsage | undefined {
  const { usage, hasBegun, isWhole, estimatedOutput } = reply;
  // Anthropic's first event counts one or two tokens of output, whatever follows.
  if (!hasBegun || (usage && (isWhole || usage.outputTokens * 4 >= estimatedOutput))) return usage;
  const inputTokens = usage?.inputTokens || estimateMessages(messages) + estimateText(JSON.stringify(tools));
  return { ...usage, inputTokens, outputTokens: estimatedOutput, estimated: true };
}
