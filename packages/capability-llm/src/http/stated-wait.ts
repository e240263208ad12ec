// How long a server asks us to wait, where it says so in the body of an error. An error inside a stream has no headers
// to say it in.

/** Each unit's spellings, with its length in milliseconds. */
const units: readonly (readonly [RegExp, number])[] = [
  [/^(ms|msecs?|millis|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?|秒)$/, 1_000],
  [/^(m|mins?|minutes?|分钟)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
];

/** The words that come just before a wait. In Chinese they come after it, so the wait is found by looking ahead. */
const leadIn =
  /\b(?:(?:again|retry|retrying|resets?|available) (?:in|after)|wait(?: for)?)(?: about| around| approximately| at least)?:? ~?|请在?\s?(?=[\d.]{1,9}\s?(?:秒|分钟)后)/gi;

/** One number and its unit. A duration is a row of these, as in `1m30s` or `2 minutes and 5 seconds`. */
const term = /(\d[\d,]*(?:\.\d+)?|an? |one )\s?([a-z]+|秒|分钟),?\s?(?:and )?/gy;

/** The wait that a message asks for, in milliseconds. */
export function waitInWords(message: string): number | undefined {
  for (const { index, 0: words } of message.matchAll(leadIn)) {
    const start = index + words.length;
    const wait = durationAtStart(message.slice(start, start + 80));
    if (wait !== undefined) return wait;
  }
  const [, name, value] = /\b(retry[-_]after(?:[-_]ms)?)[:=] ?([\w.]+)/i.exec(message) ?? [];
  return name ? waitInField(name, value) : undefined;
}

/** The wait in a field such as `retry_after`, `retry-after-ms` or `retryDelay`. Undefined for any other field. */
export function waitInField(name: string, value: unknown): number | undefined {
  const [isWait, unit] = /^retry[-_]?(?:after|delay)[-_]?(ms|seconds)?$/i.exec(name) ?? [];
  if (!isWait || (typeof value !== "string" && typeof value !== "number")) return undefined;
  return durationAtStart(`${value}`.slice(0, 80).replace(/^([\d.]*\d)\.?$/, `$1${unit ?? "s"}`));
}

function durationAtStart(text: string): number | undefined {
  let total: number | undefined;
  for (const [, amount = "", unit = ""] of text.toLowerCase().matchAll(term)) {
    const length = units.find(([spelling]) => spelling.test(unit))?.[1];
    if (length === undefined) break;
    total = (total ?? 0) + (/^\d/.test(amount) ? Number(amount.replaceAll(",", "")) : 1) * length;
  }
  // It is rounded to microseconds first, or the error in 1.1 * 1000 would add a millisecond.
  return total && Math.ceil(Number(total.toFixed(3)));
}
