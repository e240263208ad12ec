import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

/** A section that can be unfolded. Its content may be large, and is rendered only while it is open. */
export function Disclosure(props: { summary: ComponentChildren; children: ComponentChildren }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name="chevron" />
        {props.summary}
      </summary>
      {isOpen && <div class="stack disclosed">{props.children}</div>}
    </details>
  );
}
