import type { JSX } from "preact";
import { useEffect, useId, useState } from "preact/hooks";
import { type Route, setParameter } from "../shell/route.ts";
import { fieldOf, instantOf } from "./time-field.ts";

/** How long typing must rest before it is searched for. */
const restMs = 300;

/** The search box. Its text goes to the address as `text`, on Enter or when typing rests. */
export function SearchFilter({ route }: { route: Route }): JSX.Element {
  const id = useId();
  const applied = route.query.text ?? "";
  const [draft, setDraft] = useState<string>();
  // The address follows a moment after it is set, so the draft is shown until the two agree.
  useEffect(() => {
    if (draft === undefined) return undefined;
    if (draft === applied) return setDraft(undefined);
    const timer = setTimeout(() => setParameter(route, "text", draft), restMs);
    return () => clearTimeout(timer);
  }, [draft, applied, JSON.stringify(route.query)]);
  return (
    <div class="field search">
      <label for={id}>Search</label>
      <input
        id={id}
        type="search"
        dir="auto"
        placeholder="Words in the input or the answer"
        maxLength={1000}
        spellcheck={false}
        autocapitalize="off"
        value={draft ?? applied}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onChange={(event) => setParameter(route, "text", event.currentTarget.value)}
      />
    </div>
  );
}

/** One end of the period, in the reader's own time zone. */
export function TimeFilter({
  route,
  name,
  label,
}: {
  route: Route;
  name: "since" | "until";
  label: string;
}): JSX.Element {
  const id = useId();
  const applied = fieldOf(name, route.query[name]);
  // A browser gives no value while a date is half typed, and must not have the old one put back meanwhile.
  const [draft, setDraft] = useState(applied.value);
  useEffect(() => setDraft(applied.value), [applied.value]);
  return (
    <div class={`field ${applied.type}`}>
      <label for={id}>{label}</label>
      <input
        id={id}
        type={applied.type}
        max={applied.type === "date" ? "9999-12-31" : undefined}
        value={draft}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onChange={({ currentTarget: { value, validity } }) => {
          if (!validity.badInput) setParameter(route, name, instantOf(name, { type: applied.type, value }));
        }}
      />
    </div>
  );
}
