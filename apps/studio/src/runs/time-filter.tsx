import type { JSX } from "preact";
import { useEffect, useId, useState } from "preact/hooks";
import { type Route, setParameter } from "../shell/route.ts";
import { fieldOf, instantOf } from "./time-field.ts";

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
