import { executeToolTask } from "./tool-executor.ts";

/** One attempt at a call, as orchestration would ask for it. `invocation` needs only `tool` and `arguments`. */
export function attemptTask(action, invocation, toolset, { timeoutMs = 30_000, signal, onLate = () => {} } = {}) {
  const input = { callId: "c", idempotencyKey: "k", ...invocation };
  const task = { id: "c", kind: "tool", action, timeoutMs, input, contextRef: { session: "s", runId: "r", seq: 1 } };
  return executeToolTask(task, toolset, { signal: signal ?? new AbortController().signal, onLate });
}
