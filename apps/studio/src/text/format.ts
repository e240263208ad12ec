const locale = "en-US";
const compact = new Intl.NumberFormat(locale, { notation: "compact", maximumFractionDigits: 1 });

export function duration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  if (ms < 3_600_000) return `${(ms / 60_000).toFixed(1)} min`;
  return ms < 172_800_000 ? `${(ms / 3_600_000).toFixed(1)} h` : `${(ms / 86_400_000).toFixed(1)} days`;
}

export function amount(count: number): string {
  return count < 100_000 ? count.toLocaleString(locale) : compact.format(count);
}

export function counted(count: number, noun: string): string {
  return `${amount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A small cost is never rounded to zero, and an unknown one is a dash. */
export function cost(usd: number | null | undefined): string {
  if (usd === null || usd === undefined) return "–";
  if (usd === 0) return "$0";
  if (usd < 0.0001) return "<$0.0001";
  const digits = usd < 1 ? 4 : 2;
  return `$${usd.toLocaleString(locale, { minimumFractionDigits: digits, maximumFractionDigits: digits })}`;
}

/** A cost without trailing zeros, for a chart's axis. */
export function roundCost(usd: number): string {
  return cost(usd).replace(/(\.\d\d\d*?)0+$/, "$1");
}

export function percent(share: number | null): string {
  if (share === null) return "–";
  // Rounded down, so that one failure among thousands does not show as 100%.
  return `${Math.floor(share * 1000 + 1e-9) / 10}%`;
}

const units = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

export function relativeTime(iso: string): string {
  const ms = Date.parse(iso) - Date.now();
  const [unit, size] = units.find(([, size]) => Math.abs(ms) >= size) ?? [];
  if (!unit || !size) return ms > 5000 ? "in under a minute" : "just now";
  return new Intl.RelativeTimeFormat(locale, { style: "short" }).format(Math.trunc(ms / size), unit);
}
