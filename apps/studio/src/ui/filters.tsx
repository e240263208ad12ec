import type { JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Route, setParameter } from "../shell/route.ts";
import { useStudio } from "../shell/studio.ts";

// A filter's value is in the address, so that a view can be shared.

type FilterProps = { route: Route; name: string; label: string };

type Choice = { value: string; label: string };

/** The choices of a filter that is either off or set to one of these values. */
export function allOrOneOf(values: readonly string[]): Choice[] {
  return [{ value: "", label: "All" }, ...values.map((value) => ({ value, label: value }))];
}

export function ChoiceFilter(props: FilterProps & { options: Choice[] }): JSX.Element {
  const { route, name, label, options } = props;
  const id = useId();
  const value = route.query[name] ?? "";
  const all = options.some((one) => one.value === value) ? options : [...options, { value, label: value }];
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => setParameter(route, name, event.currentTarget.value)}>
        {all.map((one) => (
          <option key={one.value} value={one.value}>
            {one.label}
          </option>
        ))}
      </select>
    </div>
  );
}

/** How long typing must rest before it is applied. */
const restMs = 300;

/**
 * A text that is applied on Enter, or when typing rests. It is never applied by leaving the box, since the press that
 * leaves it would then act on a list that is about to change. With a `hint`, it is the page's wide search box.
 */
export function TextFilter({ route, name, label, hint }: FilterProps & { hint?: string }): JSX.Element {
  const id = useId();
  const applied = route.query[name] ?? "";
  const [draft, setDraft] = useState(applied);
  const sent = useRef(applied);
  const timer = useRef<ReturnType<typeof setTimeout>>();
  const apply = (text: string): void => {
    clearTimeout(timer.current);
    sent.current = text.trim();
    setParameter(route, name, sent.current);
  };
  // The address catches up with the box while more is typed, so only a value from elsewhere replaces the text.
  useLayoutEffect(() => {
    if (applied === sent.current) return;
    clearTimeout(timer.current);
    sent.current = applied;
    setDraft(applied);
  }, [applied]);
  useLayoutEffect(() => () => clearTimeout(timer.current), []);
  return (
    <div class={hint ? "field search" : "field"}>
      <label for={id}>{label}</label>
      <input
        id={id}
        type={hint ? "search" : "text"}
        dir="auto"
        placeholder={hint ?? "Any"}
        maxLength={1000}
        spellcheck={false}
        autocapitalize="off"
        value={draft}
        onInput={({ currentTarget: { value } }) => {
          setDraft(value);
          clearTimeout(timer.current);
          timer.current = setTimeout(() => apply(value), restMs);
        }}
        onKeyDown={(event) => event.key === "Enter" && apply(event.currentTarget.value)}
      />
    </div>
  );
}

export function AgentFilter({ route }: { route: Route }): JSX.Element {
  const names = useStudio().agents.map(({ name }) => name);
  return <ChoiceFilter route={route} name="agent" label="Agent" options={allOrOneOf(names)} />;
}

/** A filter by scope. It is hidden for a key that has a scope, since such a key sees no other. */
export function ScopeFilter({ route }: { route: Route }): JSX.Element | null {
  return useStudio().caller.scope === undefined ? <TextFilter route={route} name="scope" label="Scope" /> : null;
}
