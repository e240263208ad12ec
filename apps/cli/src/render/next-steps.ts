import { limitReached, type Outcome, type RunEvent, type RunInfo } from "@agent/contracts";
import type { RunHandle, Runtime } from "@agent/interface";
import type { Invocation } from "../invocation.ts";
import { interruptBlock } from "./interrupt.ts";
import { brief } from "./text.ts";

/**
 * Notices about the session's earlier runs that will run before this one, and could otherwise act without the user
 * seeing it.
 */
export async function runsAhead(run: RunHandle<unknown>, runtime: Runtime): Promise<string[]> {
  const earlier = await runtime.runs({ session: run.session, after: run.id, limit: 10 });
  const ahead = earlier.filter(({ status }) => status === "running" || status === "queued").reverse();
  return ahead.map(
    ({ runId, title }) => `Run ${runId} ("${brief(title, 40)}") is unfinished in this session, and goes first.`,
  );
}

/** Explanations for a pause that could be misunderstood, given the events that led to it. */
export function pauseNotes({ status, interrupts }: Outcome<unknown>, events: readonly RunEvent[]): string[] {
  const last = events.findLast(({ type }) => /^(tool|interrupt)\./.test(type));
  if (status === "paused" && last?.type === "interrupt.answered" && last.data.answer.type === "approve") {
    return ["The approved call waits for those before it."];
  }
  const unknown = interrupts.filter(({ kind }) => kind === "unknown-outcome").map(({ tool }) => tool);
  const tools = events.flatMap(({ type, data }) =>
    type === "tool.failed" && data.error.stillRunning ? [data.tool] : [],
  );
  return [...new Set(tools)]
    .filter((tool) => unknown.includes(tool))
    .map((tool) => `If ${tool} ignored its signal and is still running, the end of this command cuts it off part-way.`);
}

/** The run's next steps, then whatever else in its session waits for a person. */
export async function sessionNextSteps(run: RunHandle<unknown>, invocation: Invocation): Promise<string[]> {
  const inSession = await invocation.runtime.interrupts({ session: run.session });
  const others = inSession.filter(({ rootRunId }) => rootRunId !== run.id);
  const waiting = others.map((open) => `Run ${open.rootRunId} is waiting for you: ${interruptBlock(open, invocation)}`);
  return [...nextSteps(await run.info(), invocation), ...waiting];
}

/** What blocks a run, and the command that unblocks it. */
export function nextSteps(run: RunInfo, invocation: Invocation): string[] {
  const lines = run.interrupts.map((interrupt) => interruptBlock(interrupt, invocation));
  const resume = invocation.suggest("resume", run.runId);
  if (run.stalled) lines.push(`No process is driving this run. Continue it with: ${resume}`);
  if (run.status === "paused" && run.wakesAt)
    lines.push(`It sleeps until ${run.wakesAt}. From then, a running runtime wakes it, or: ${resume}`);
  if (run.status !== "failed") return lines;
  const limit = limitReached(run.error);
  const raise = limit ? ["--limit", `${limit.name}=${limit.value * 2}`] : [];
  return [
    `${run.error.message} [${run.error.code}]`,
    `Once that is dealt with:  ${invocation.suggest("resume", run.runId, ...raise)}`,
    ...lines,
  ];
}
