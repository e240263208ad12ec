import type { Rates, TokenUsage } from "@agent/contracts";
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

  function lookUp(providerId: string, modelId: string, usage: TokenUsage): ReturnType<typeof calcPrice> {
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

  return (providerId, modelId) => {
    const found = lookUp(providerId, modelId, { inputTokens: 1_000, outputTokens: 1_000 });
    const perMTok = (inputTokens: number, cacheWriteTokens: number): number =>
      ((lookUp(providerId, modelId, { inputTokens, cacheWriteTokens, outputTokens: 0 })?.input_price ?? 0) /
        inputTokens) *
      1e6;
    const tiered = found?.model_price.input_mtok;
    const above = typeof tiered === "object" ? tiered.tiers[0]?.start : undefined;
    const longPrompt =
      above === undefined
        ? undefined
        : { above, inputPerMTok: Math.max(perMTok(above * 5, 0), perMTok(above * 5, above * 5)) };
    return {
      price: found
        ? {
            inputPerMTok: found.input_price * 1_000,
            outputPerMTok: found.output_price * 1_000,
            cacheWritePerMTok: perMTok(1_000, 1_000),
            longPrompt,
          }
        : undefined,
      contextWindow: found?.model.context_window ?? undefined,
      // An Azure deployment or a router has a name that the list does not know, so it is priced as the model that it
      // says has answered.
      tariff: (usage, version) =>
        lookUp(providerId, found ? modelId : (version ?? modelId), usage)?.total_price ?? null,
    };
  };
}
