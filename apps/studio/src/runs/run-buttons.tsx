import type { RunInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { address, asApiError, post } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { useCan } from "../shell/studio.ts";
import { toasts } from "../ui/toast.tsx";
import { isActive } from "./activity.ts";

export function CancelButton({ run, label = "Cancel run" }: { run: RunInfo; label?: string }): JSX.Element | null {
  return isActive(run) || run.status === "paused" ? <CommandButton run={run} command="cancel" label={label} /> : null;
}

/**
 * Resumes a run. It is also offered for a paused run, where resuming calls `reconcile` again and acts on an expired
 * approval.
 */
export function ResumeButton({ run }: { run: RunInfo }): JSX.Element | null {
  const isOverdue = run.interrupts.some(({ expiresAt }) => expiresAt && Date.parse(expiresAt) <= Date.now());
  const hasUnknownOutcome = run.interrupts.some(({ kind }) => kind === "unknown-outcome");
  const canHelp =
    run.status === "failed" || run.stalled || (run.status === "paused" && (isOverdue || hasUnknownOutcome));
  return canHelp ? <CommandButton run={run} command="resume" label="Resume" /> : null;
}

function CommandButton({ run, command, label }: { run: RunInfo; command: string; label: string }): JSX.Element | null {
  const action = useAction();
  if (!useCan("run") || run.imported) return null;
  const send = async (): Promise<void> => {
    await post(address(["runs", run.runId, command])).catch((thrown) => toasts.emit(asApiError(thrown).message));
  };
  return (
    <button type="button" aria-disabled={action.isBusy} onClick={() => action.start(send)}>
      {label}
    </button>
  );
}
