import type { JSX } from "preact";

const format = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeStyle: "medium" });

/** A date and time. Unlike "5 min. ago", it never changes, so it cannot wrap a line and move what follows. */
export function Moment({ at }: { at: string }): JSX.Element {
  return <time dateTime={at}>{format.format(new Date(at))}</time>;
}
