import type { PreparedCall } from "@agent/contracts";
import type { OfCall } from "./events.ts";
import type { Call, OpenInterrupt, Run, SessionState } from "./state.ts";

// Finding runs, calls and interrupts in a state, and simple questions about them.

/** For what the journal guarantees to exist. A miss means that the journal is damaged, or a bug. */
export function expected<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`The journal refers to ${what} that does not exist.`);
  return value;
}

export function findRun(state: SessionState, id: string | undefined): Run | undefined {
  return state.runs.find((run) => run.id === id) ?? state.children.find((run) => run.id === id);
}

export function runOf(state: SessionState, id: string | undefined): Run {
  return expected(findRun(state, id), "a run");
}

/** The top-level runs, and then their descendants. */
export function allRuns(state: SessionState): Run[] {
  return [...state.runs, ...state.children];
}

export function callsOf(run: Run): readonly Call[] {
  return run.calls;
}

export function findCall(run: Run | undefined, id: string): Call | undefined {
  return run?.calls.find((call) => call.id === id);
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
  return state.interrupts;
}

export function findInterrupt(state: SessionState, id: string): OpenInterrupt | undefined {
  return state.interrupts.find(({ interrupt }) => interrupt.id === id);
}

/** The run's parent first, and the top-level run last. */
export function ancestorsOf(state: SessionState, run: Run): Run[] {
  const parent = run.parent && findRun(state, run.parent.run);
  return parent ? [parent, ...ancestorsOf(state, parent)] : [];
}

export function childrenOf(state: SessionState, { id }: Run): Run[] {
  return state.children.filter(({ parent }) => parent?.run === id);
}

export function descendantsOf(state: SessionState, run: Run): Run[] {
  if (!run.parent) return state.children.filter(({ parent }) => parent?.root === run.id);
  const family = new Set([run.id]);
  return state.children.filter(({ id, parent }) => parent && family.has(parent.run) && family.add(id));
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
