import type { Rates, TokenUsage } from "@agent/contracts";
import type { PriceCalculation } from "@pydantic/genai-prices";
import { amount } from "./stated-charge.ts";
import type { Tariff } from "./tariff.ts";

/**
 * What the price list knows of a model. `price` is the current rate, used for budgets. `tariff` gives a call's exact
 * cost, which can depend on the prompt's length and the time of day.
 */
export type Listing = { price?: Rates; contextWindow?: number; tariff: Tariff };

export type PriceList = (providerId: string, modelId: string) => Listing;

/**
 * Loads the price list that comes with @pydantic/genai-prices. Its updater is never turned on, so nothing is fetched.
 */
export async function loadPriceList(): Promise<PriceList> {
  const { calcPrice } = await import("@pydantic/genai-prices");

  function lookUp(providerId: string, modelId: string, usage: TokenUsage): PriceCalculation | null {
    const { inputTokens, outputTokens, cachedInputTokens = 0, cacheWriteTokens = 0 } = usage;
    const counts = {
      input_tokens: Math.max(inputTokens, cachedInputTokens + cacheWriteTokens),
      output_tokens: outputTokens,
      cache_read_tokens: cachedInputTokens,
      cache_write_tokens: cacheWriteTokens,
    };
    const found = calcPrice(counts, modelId.replace(/^models\//, ""), { providerId });
    // For a model that it has no token price for, the list would give a cost of zero. That is treated as unknown.
    return found?.model_price.input_mtok !== undefined || modelId.endsWith(":free") ? found : null;
  }

  function ratesOf(providerId: string, modelId: string, perThousand: PriceCalculation): Rates {
    const perMTok = (inputTokens: number, cacheWriteTokens: number): number => {
      const cost = lookUp(providerId, modelId, { inputTokens, cacheWriteTokens, outputTokens: 0 })?.input_price ?? 0;
      return (cost / inputTokens) * 1e6;
    };
    const rates: Rates = {
      inputPerMTok: perThousand.input_price * 1_000,
      outputPerMTok: perThousand.output_price * 1_000,
      cacheWritePerMTok: perMTok(1_000, 1_000),
    };
    const tiered = perThousand.model_price.input_mtok;
    const above = typeof tiered === "object" ? tiered.tiers[0]?.start : undefined;
    if (above === undefined) return rates;
    // The rate for long prompts is found by pricing one that is well past the first tier, with and without caching.
    const long = above * 5;
    return { ...rates, longPrompt: { above, inputPerMTok: Math.max(perMTok(long, 0), perMTok(long, long)) } };
  }

  return (providerId, modelId) => {
    const found = lookUp(providerId, modelId, { inputTokens: 1_000, outputTokens: 1_000 });
    return {
      price: found ? ratesOf(providerId, modelId, found) : undefined,
      contextWindow: found?.model.context_window ?? undefined,
      // A charge that the vendor states beats the list. An Azure deployment or a router has a name that the list does
      // not know, so it is priced as the model that it says has answered.
      tariff: (usage, version) =>
        amount(usage.costUsd) ?? lookUp(providerId, found ? modelId : (version ?? modelId), usage)?.total_price ?? null,
    };
  };
}
