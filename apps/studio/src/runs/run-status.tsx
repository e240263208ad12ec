import type { RunInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { Status } from "../ui/status.tsx";

/** A run's badge. A run that is `running` by its status may have no process, or be on its way to a stop. */
export function RunStatus({ run }: { run: RunInfo }): JSX.Element {
  return <Status status={run.stalled ? "stalled" : run.cancelling ? "cancelling" : run.status} />;
}
