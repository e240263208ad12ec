import type { ComponentChildren, JSX } from "preact";

/** Names and values. Those with no value are left out. */
export function Facts(props: { facts: Record<string, ComponentChildren>; look?: "facts" | "tiles" }): JSX.Element {
  const given = Object.entries(props.facts).filter(([, value]) => value || value === 0);
  return (
    <dl class={props.look ?? "facts"}>
      {given.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
