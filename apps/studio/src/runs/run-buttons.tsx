import { limitReached, type RunInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { address, asApiError, post } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { useCan } from "../shell/studio.ts";
import { toasts } from "../ui/toast.tsx";
import { isActive } from "./activity.ts";
import { LimitForm } from "./limit-form.tsx";

export function CancelButton({ run, label = "Cancel run" }: { run: RunInfo; label?: string }): JSX.Element | null {
  if (!isActive(run) && run.status !== "paused") return null;
  return <CommandButton run={run} command="cancel" label={run.cancelling ? "Cancelling…" : label} />;
}

/** Resumes a run. One that has reached a limit would only fail again, so an admin is asked for a higher limit. */
export function ResumeButton({ run }: { run: RunInfo }): JSX.Element | null {
  const isAdmin = useCan("admin");
  if (!canResume(run) || run.imported) return null;
  const limit = run.status === "failed" ? limitReached(run.error) : undefined;
  if (limit && isAdmin) return <LimitForm key={`${limit.name}=${limit.value}`} runId={run.runId} {...limit} />;
  return (
    <>
      <CommandButton run={run} command="resume" label="Resume" />
      {limit && (
        <span class="muted small">
          To raise the limit, use a key with the <code>admin</code> permission.
        </span>
      )}
    </>
  );
}

/** Whether resuming could move the run on. For a paused run, it calls `reconcile` again and acts on an expired approval. */
function canResume(run: RunInfo): boolean {
  const isOverdue = run.interrupts.some(({ expiresAt }) => expiresAt && Date.parse(expiresAt) <= Date.now());
  const hasUnknownOutcome = run.interrupts.some(({ kind }) => kind === "unknown-outcome");
  return run.status === "failed" || run.stalled || (run.status === "paused" && (isOverdue || hasUnknownOutcome));
}

function CommandButton({ run, command, label }: { run: RunInfo; command: string; label: string }): JSX.Element | null {
  const action = useAction();
  if (!useCan("run") || run.imported) return null;
  const isUnderWay = command === "cancel" && run.cancelling === true;
  const send = async (): Promise<void> => {
    await post(address(["runs", run.runId, command])).catch((thrown) => toasts.emit(asApiError(thrown).message));
  };
  return (
    <button
      type="button"
      data-subject={run.runId}
      aria-disabled={action.isBusy || isUnderWay}
      onClick={() => isUnderWay || action.start(send)}
    >
      {label}
    </button>
  );
}
