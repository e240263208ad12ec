import type { Interrupt, RunInfo } from "@agent/contracts";
import type { Invocation } from "../invocation.ts";

export function interruptText({ id, tool, input, message }: Interrupt, invocation: Invocation): string {
  return [
    `${tool} ${JSON.stringify(input)}`,
    message,
    `  ${invocation.suggest("resolve", id, "--happened")}`,
    `  ${invocation.suggest("resolve", id, "--not-happened")}`,
  ].join("\n");
}

/** What stands in a run's way, and the command that deals with it. */
export function nextSteps(run: RunInfo, invocation: Invocation): string[] {
  const lines = run.interrupts.map((interrupt) => interruptText(interrupt, invocation));
  if (run.stalled)
    lines.push(`No process is driving this run. Continue it with: ${invocation.suggest("resume", run.runId)}`);
  if (run.status !== "failed") return lines;
  const [, name, limit] = (run.error.code === "budget_exceeded" && /\((\w+)=([^)]+)\)/.exec(run.error.message)) || [];
  const raise = name === undefined ? [] : ["--limit", `${name}=${Number(limit) * 2}`];
  return [
    `${run.error.message} [${run.error.code}]`,
    `To continue: ${invocation.suggest("resume", run.runId, ...raise)}`,
    ...lines,
  ];
}
