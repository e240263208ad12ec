import { record } from "../loose-json.ts";

/** xAI states a charge in ticks. */
const ticksPerUsd = 1e10;

/** What a server says that a request has cost, in US dollars, from the `usage` of any protocol's reply. */
export function statedCharge(usage: Record<string, unknown>): number | undefined {
  const ticks = amount(usage.cost_in_usd_ticks);
  if (ticks !== undefined) return ticks / ticksPerUsd;
  // OpenRouter gives a number, and Perplexity an object.
  const cost = amount(usage.cost) ?? amount(record(usage.cost).total_cost);
  // With a vendor's key of the user's own, OpenRouter's `cost` is only its fee, and that vendor charges the rest.
  const upstream = usage.is_byok === true ? amount(record(usage.cost_details).upstream_inference_cost) : 0;
  return cost === undefined || upstream === undefined ? undefined : cost + upstream;
}

/** The value if it is an amount of money. Zero is one, since some models are free. */
export function amount(value: unknown): number | undefined {
  return typeof value === "number" && value >= 0 && value < Infinity ? value : undefined;
}
