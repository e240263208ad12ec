import * as z from "zod";

/**
 * A point in time: a `Date`, Unix milliseconds, an ISO 8601 time or date, or an age such as `"7d"`, counted back from now.
 * Text that names no zone is in UTC.
 */
export type Moment = Date | number | string;

const dayMs = 86_400_000;
const unitMs: Record<string, number> = { s: 1_000, m: 60_000, h: 3_600_000, d: dayMs, w: 7 * dayMs };

/** The milliseconds in an age such as `30d`. A bare number is none, since it could mean days or milliseconds. */
export function ageMs(text: string): number | undefined {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?(s|m|h|d|w|hours?|days?|weeks?)$/.exec(text.trim()) ?? [];
  return amount === undefined ? undefined : Number(amount) * (unitMs[unit.charAt(0)] as number);
}

/** Gives a `Moment` in Unix milliseconds. A date stands for the start or the end of its day, as `edge` says. */
export function momentSchema(edge: "start" | "end"): z.ZodType<number, Moment> {
  return z.custom<Moment>().transform((given, context) => {
    const time = typeof given === "string" ? timeIn(given, edge) : given instanceof Date ? given.getTime() : given;
    if (Number.isFinite(time)) return time;
    const message = "give a time such as 2026-03-01T09:30:00Z, a date such as 2026-03-01, or an age such as 7d.";
    context.addIssue({ code: "custom", message });
    return z.NEVER;
  });
}

const isoParts = /^(.{10})(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/;

function timeIn(text: string, edge: "start" | "end"): number {
  // A shorter number is more likely a year, or seconds, than a time in milliseconds.
  if (/^(0|\d{12,15})$/.test(text)) return Number(text);
  const [, date = "", time, zone = "Z"] = isoParts.exec(text) ?? [];
  // `Date.parse` alone would take the 30th of February.
  if (!z.iso.date().safeParse(date).success) return Date.now() - (ageMs(text) ?? Number.NaN);
  return time === undefined ? Date.parse(date) + (edge === "end" ? dayMs : 0) : Date.parse(`${date}T${time}${zone}`);
}
