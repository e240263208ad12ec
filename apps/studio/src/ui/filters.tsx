import type { JSX } from "preact";
import { useEffect, useId, useState } from "preact/hooks";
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

export function TextFilter({ route, name, label }: FilterProps): JSX.Element {
  const id = useId();
  const applied = route.query[name] ?? "";
  const [draft, setDraft] = useState(applied);
  useEffect(() => setDraft(applied), [applied]);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        placeholder="Any"
        spellcheck={false}
        autocapitalize="off"
        value={draft}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onChange={(event) => setParameter(route, name, event.currentTarget.value.trim())}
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
