// The address holds `since` and `until` as instants, and `until` is the first one that is too late. A person picks days
// in their own time zone, and means the last day to be included.

type End = "since" | "until";

/** An input's type and value. It asks for a day, unless a link has brought a time of day, or an age such as `7d`. */
export type TimeField = { type: "date" | "datetime-local" | "text"; value: string };

export function fieldOf(end: End, instant = ""): TimeField {
  if (instant === "") return { type: "date", value: "" };
  const time = new Date(/T.*(Z|[+-]\d\d:\d\d)$/.test(instant) ? instant : Number.NaN);
  if (Number.isNaN(time.getTime())) return { type: "text", value: instant };
  const day = {
    type: "date",
    value: localText(new Date(time.getTime() - (end === "until" ? 1 : 0))).slice(0, 10),
  } as const;
  return Date.parse(instantOf(end, day)) === time.getTime() ? day : { type: "datetime-local", value: localText(time) };
}

export function instantOf(end: End, { type, value }: TimeField): string {
  if (type === "text" || value === "") return value.trim();
  const time = new Date(type === "date" ? `${value}T00:00` : value);
  if (type === "date" && end === "until") {
    time.setDate(time.getDate() + 1);
    time.setHours(0);
  }
  return Number.isNaN(time.getTime()) ? value : time.toISOString();
}

/** As in `2026-03-01T09:30`. */
function localText(time: Date): string {
  const two = (number: number): string => String(number).padStart(2, "0");
  const day = `${String(time.getFullYear()).padStart(4, "0")}-${two(time.getMonth() + 1)}-${two(time.getDate())}`;
  return `${day}T${two(time.getHours())}:${two(time.getMinutes())}`;
}
