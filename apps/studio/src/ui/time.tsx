import type { JSX } from "preact";
import { relativeTime } from "../text/format.ts";

export function Time({ at }: { at: string }): JSX.Element {
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {relativeTime(at)}
    </time>
  );
}
