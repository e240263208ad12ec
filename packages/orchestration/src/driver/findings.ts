import type { ExecutionResult, ToolTask } from "@agent/contracts";
import type { Finding } from "../journal/events.ts";
import { isRunning } from "../machine/apply-doubts.ts";
import type { Doubt } from "../machine/state.ts";
import { callResult } from "./call-result.ts";

/** The least time that an attempt gets to notice its aborted signal, before a person is told that it is still running. */
const graceMs = 1000;

/** What the result of `reconcile`, asked at `askedAt`, shows. A "no" counts only once the attempt has ended and settled. */
export function findingOf(
  doubt: Doubt,
  task: ToolTask,
  result: ExecutionResult,
  askedAt: number,
  now: number,
): Finding {
  if (result.status !== "success") return { happened: null, problem: result.error.message };
  const { output } = result;
  if (output.type === "result") return { happened: true, result: callResult(task, output.content) };
  if (output.type !== "not-happened") return { happened: null, absent: output.type === "cannot-tell" && output.absent };

  if (doubt.next?.step === "retry") return { happened: false };
  if (isRunning(doubt, now)) {
    const againAt = doubt.since + Math.max(output.settleMs, graceMs);
    return askedAt >= againAt ? { happened: false, running: true } : { happened: false, againAt };
  }
  const settledAt = Math.max(doubt.since, doubt.runningUntil ?? 0) + output.settleMs;
  return askedAt >= settledAt ? { happened: false } : { happened: false, againAt: settledAt };
}
