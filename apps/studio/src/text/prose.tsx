import { clip } from "@agent/contracts";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { counted } from "./format.ts";
import { revealed } from "./hidden-characters.ts";

/** Text that someone else wrote. Past `foldAt` characters, the rest is shown on request. */
export function Prose(props: { text: string; isCode?: boolean; foldAt?: number }): JSX.Element {
  const { text, isCode, foldAt = Number.POSITIVE_INFINITY } = props;
  const [isWhole, setWhole] = useState(false);
  return (
    <>
      <div class={isCode ? "code" : "prose"} dir={isCode ? "ltr" : "auto"}>
        {revealed(isWhole ? text : clip(text, foldAt))}
      </div>
      {text.length > foldAt && (
        <button type="button" class="link" onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show less" : `Show all ${counted(text.length, "character")}`}
        </button>
      )}
    </>
  );
}

/** The start of someone else's text, on one line and with hidden characters revealed. */
export function brief(text: string, length = 160): string {
  return revealed(clip(text, length)).replace(/\s+/g, " ").trim();
}
