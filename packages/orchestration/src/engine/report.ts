import type { Logger } from "@agent/contracts";

/** Logs a failure in the background, where there is no caller to throw to. */
export type Report = (message: string, fields: Record<string, unknown>) => void;

export function reporter(logger: Logger | undefined): Report {
  return (message, fields) => logger?.error({ layer: "orchestration", component: "driver", ...fields }, message);
}
