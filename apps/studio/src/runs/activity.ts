import type { RunStatus } from "@agent/contracts";

/** Whether a run will make progress without anybody's help. */
export function isActive({ status }: { status: RunStatus }): boolean {
  return status === "queued" || status === "running";
}
