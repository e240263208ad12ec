import type { PreparedCall } from "@agent/contracts";
import type { OfCall } from "./events.ts";
import { grouped, listOf } from "./paged.ts";
import { wantsTurn } from "./phases.ts";
import {
  type Call,
  callsById,
  childrenById,
  interruptsById,
  type OpenInterrupt,
  type Run,
  type SessionState,
} from "./state.ts";

// Finding runs, calls and interrupts in a state, and simple questions about them.

/** For what the journal guarantees to exist. A miss means that the journal is damaged, or a bug. */
export function expected<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`The journal refers to ${what} that does not exist.`);
  return value;
}

export function findRun(state: SessionState, id: string | undefined): Run | undefined {
  return state.runs.find((run) => run.id === id) ?? childrenById.find(state.children, id);
}

export function runOf(state: SessionState, id: string | undefined): Run {
  return expected(findRun(state, id), "a run");
}

/** The top-level runs, and then their descendants. */
export function allRuns(state: SessionState): Run[] {
  return [...state.runs, ...listOf(state.children)];
}

export function callsOf(run: Run): readonly Call[] {
  return listOf(run.calls);
}

export function findCall(run: Run | undefined, id: string): Call | undefined {
  return run && callsById.find(run.calls, id);
}

export function callOf(run: Run, id: string): Call {
  return expected(findCall(run, id), "a call");
}

/** The fields by which an event names its call. */
export function about(run: Run, call: Call): { run: string } & OfCall {
  return { run: run.id, call: call.id, tool: call.tool };
}

export function preparedOf(call: Call): PreparedCall {
  return expected(call.prepared, "a prepared call");
}

/** The open interrupts, oldest first. */
export function interruptsOf(state: SessionState): readonly OpenInterrupt[] {
  return listOf(state.interrupts);
}

export function findInterrupt(state: SessionState, id: string): OpenInterrupt | undefined {
  return interruptsById.find(state.interrupts, id);
}

/** The run's parent first, and the top-level run last. */
export function ancestorsOf(state: SessionState, run: Run): Run[] {
  const parent = run.parent && findRun(state, run.parent.run);
  return parent ? [parent, ...ancestorsOf(state, parent)] : [];
}

const byParent = grouped<Run>(({ parent }) => parent?.run);
const atWorkByParent = grouped<Run>((run) => (wantsTurn(run) ? run.parent?.run : undefined));

export function childrenOf(state: SessionState, { id }: Run): Run[] {
  return byParent(state.children, id);
}

/** The run's children that have neither paused nor ended, or the first `most` of them. */
export function childrenAtWork(state: SessionState, { id }: Run, most?: number): Run[] {
  return atWorkByParent(state.children, id, most);
}

/** Parents come before their children. */
export function descendantsOf(state: SessionState, run: Run): Run[] {
  if (!run.parent) return listOf(state.children).filter(({ parent }) => parent?.root === run.id);
  return childrenOf(state, run).flatMap((child) => [child, ...descendantsOf(state, child)]);
}

/** Whether code makes the run's calls and reads their results, and not a model. */
export function isFlow(run: Run | undefined): boolean {
  return run?.kind.type === "flow";
}

export function isSameCall(a: { identity?: string[] } | undefined, b: { identity: string[] }): boolean {
  return a?.identity?.some((hash) => b.identity.includes(hash)) ?? false;
}

export function isUnfinished(call: Call): boolean {
  return call.status !== "finished";
}
