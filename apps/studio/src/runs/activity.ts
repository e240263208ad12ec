import type { RunStatus } from "@agent/contracts";

/** Whether it will move on with nobody's help. */
export function isActive({ status }: { status: RunStatus }): boolean {
  return status === "queued" || status === "running";
}
