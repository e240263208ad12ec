import { messageOf } from "@agent/contracts";
import type { Hosted } from "@agent/interface/host";

/**
 * Keeps the process alive when a tool or a flow leaves behind a promise that rejects. Such a promise belongs to no
 * call, so it can only be logged. Returns the function that sets the log, for which earlier rejections wait.
 */
export function surviveStrayRejections(): (hosted: Pick<Hosted, "logger">) => void {
  const early: unknown[] = [];
  let log = (reason: unknown): void => void early.push(reason);
  process.on("unhandledRejection", (reason) => log(reason));
  return ({ logger }) => {
    log = (reason) =>
      logger?.error(
        { layer: "interface", component: "process", error: messageOf(reason), stack: stackOf(reason) },
        "a promise that nothing awaits was rejected; await it or catch it in the code that made it",
      );
    for (const reason of early.splice(0)) log(reason);
  };
}

/** A promise can be rejected with anything, even a value that throws when it is looked at. */
function stackOf(reason: unknown): string | undefined {
  try {
    return reason instanceof Error ? String(reason.stack) : undefined;
  } catch {
    return undefined;
  }
}
