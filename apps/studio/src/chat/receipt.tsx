import { exactJson, type RunInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { brief } from "../text/prose.tsx";
import { Status } from "../ui/status.tsx";

/**
 * The actions that a run really took, from its journal. They are shown under the answer, which is only the model's
 * account.
 */
export function Receipt({ run }: { run: RunInfo }): JSX.Element | null {
  const { actions } = run;
  // A call that never ran because its run was stopped is also listed as denied, though nobody denied it.
  const denied = run.status === "cancelled" || run.status === "failed" ? "did not run" : "denied";
  if (actions.length === 0) return null;
  return (
    <section class="receipt" aria-label="Actions">
      <span class="label">Actions</span>
      <ul>
        {actions.map(({ callId, tool, input, status }) => (
          <li key={callId}>
            <Status status={status === "denied" ? denied : status} />
            <code>{`${brief(tool)} ${brief(exactJson(input, 2).replace(/\n */g, " "))}`}</code>
          </li>
        ))}
      </ul>
    </section>
  );
}
