import type { RunInfo } from "@agent/contracts";

/** Whether a run has called a tool that is not a read, or waits to. A call that was denied never ran. */
export function hasActed({ actions }: Pick<RunInfo, "actions">): boolean {
  return actions.some(({ status }) => status !== "denied");
}

/** Whether a run may have written or still may, so that running its message again could repeat a write. */
export function mayWrite(run: Pick<RunInfo, "status" | "actions">): boolean {
  return /^(queued|running|paused)$/.test(run.status) || hasActed(run);
}
