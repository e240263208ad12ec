import type { TokenUsage } from "@agent/contracts";

const details = ["cachedInputTokens", "cacheWriteTokens", "reasoningTokens"] as const;

export type Counts = { [Name in "inputTokens" | "outputTokens" | (typeof details)[number]]?: unknown } & Pick<
  TokenUsage,
  "costUsd"
>;

/** A token count from a server, or 0 if it is not a positive, finite number. */
export function count(value: unknown): number {
  return typeof value === "number" && value > 0 && value < Infinity ? value : 0;
}

/** The sum of these counts, without the details that are zero. */
export function usageOf(...all: (Counts | undefined)[]): TokenUsage {
  const sum = (name: keyof Counts): number => all.reduce((total, counts) => total + count(counts?.[name]), 0);
  const usage: TokenUsage = { inputTokens: sum("inputTokens"), outputTokens: sum("outputTokens") };
  for (const name of details) if (sum(name) > 0) usage[name] = sum(name);
  if (all.some((counts) => counts?.costUsd !== undefined)) usage.costUsd = sum("costUsd");
  return usage;
}
