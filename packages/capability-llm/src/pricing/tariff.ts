import type { Price, TokenUsage } from "@agent/contracts";

/** What a model's calls cost, in US dollars. `version` is the model that the vendor says has answered. */
export type Tariff = (usage: TokenUsage, version?: string) => number | null;

export function tariffAt(price: Price): Tariff {
  const { inputPerMTok, outputPerMTok, cachedInputPerMTok = inputPerMTok, cacheWritePerMTok = inputPerMTok } = price;
  return ({ inputTokens, outputTokens, cachedInputTokens = 0, cacheWriteTokens = 0 }) => {
    const fresh = Math.max(0, inputTokens - cachedInputTokens - cacheWriteTokens);
    const input = fresh * inputPerMTok + cachedInputTokens * cachedInputPerMTok + cacheWriteTokens * cacheWritePerMTok;
    return (input + outputTokens * outputPerMTok) / 1e6;
  };
}
