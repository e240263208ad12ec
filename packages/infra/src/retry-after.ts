import type { IncomingHttpHeaders } from "node:http";

/** The wait that a `Retry-After` header asks for. A date is on the server's clock, which may not be ours. */
export function retryAfterMs({ "retry-after": after, date }: IncomingHttpHeaders): number | undefined {
  if (!after) return undefined;
  const isSeconds = Number.isFinite(Number(after));
  const wait = isSeconds ? Number(after) * 1000 : Date.parse(after) - (Date.parse(date ?? "") || Date.now());
  return Number.isFinite(wait) ? Math.max(0, Math.ceil(wait)) : undefined;
}
