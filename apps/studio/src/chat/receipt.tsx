import { exactJson, type RunAction } from "@agent/contracts";
import type { JSX } from "preact";
import { brief } from "../text/prose.tsx";
import { Status } from "../ui/status.tsx";

/**
 * The actions that a run really took, from its journal. They are shown under the answer, which is only the model's
 * account.
 */
export function Receipt({ actions }: { actions: readonly RunAction[] }): JSX.Element | null {
  if (actions.length === 0) return null;
  return (
    <section class="receipt" aria-label="Actions">
      <span class="label">Actions</span>
      <ul>
        {actions.map(({ callId, tool, input, status }) => (
          <li key={callId}>
            <Status status={status} />
            <code>{`${brief(tool)} ${brief(exactJson(input, 2).replace(/\n */g, " "))}`}</code>
          </li>
        ))}
      </ul>
    </section>
  );
}
