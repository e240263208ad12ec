import type { EventOf, NewEvent } from "../journal/events.ts";
import { appended, historyOf, messagesOf } from "./history.ts";
import { type Call, expected, type Flow, type Run, type SessionState, type Settled, withRun } from "./state.ts";

// A flow's step is a call that no model made. So it gets approvals, retries and the care of unknown outcomes for nothing.

/** A sleep up to this long keeps its run going. A longer one pauses it, and holds no process. */
const longestNapMs = 60_000;

export function stepReached(
  state: SessionState,
  run: Run,
  { call: id, tool, prepared }: EventOf<"step.reached">,
): SessionState {
  const call: Call = {
    id,
    tool,
    prepared,
    arguments: JSON.stringify(prepared.input),
    idempotencyKey: `${run.traceId}-${id}`,
    status: "ready",
    attempts: { started: 0, failed: 0 },
  };
  return withRun(state, run, { calls: [...run.calls, call], steps: run.steps + 1 });
}

/** A step that has ended leaves the calls, so that no event costs more for the steps before it. */
export function withStep(state: SessionState, run: Run, call: Call): SessionState {
  const flow = expected(run.flow, "a flow");
  const phase = run.phase === "awaiting_answer" ? "awaiting_tools" : run.phase;
  const { result, tool: name, prepared } = call;
  if (!result) return withRun(state, run, { phase, calls: run.calls.map((one) => (one.id === call.id ? call : one)) });
  const { fingerprint } = expected(prepared, "a prepared call");
  const step: Settled = { name, fingerprint, result, activeMs: run.activeMs, call: result.isError ? call : undefined };
  return withRun(state, run, {
    phase,
    calls: run.calls.filter(({ id }) => id !== call.id),
    flow: { ...flow, settled: appended(flow.settled, [step]) },
  });
}

/** The steps whose failure ended the flow are open again. A child goes on from where it stopped, and is not run anew. */
export function withRetries(state: SessionState, run: Run): SessionState {
  const { retry = [], ...flow }: Flow = expected(run.flow, "a flow");
  const all = messagesOf(flow.settled);
  const again = all.flatMap(({ name, call }) => (call && retry.includes(name) ? [call] : []));
  const calls = again.map(
    ({ id, tool, prepared, arguments: text, idempotencyKey, attempts, child }): Call => ({
      ...{ id, tool, prepared, arguments: text, idempotencyKey, child },
      status: child === undefined ? "ready" : "delegated",
      attempts: { started: attempts.started, failed: 0 },
    }),
  );
  const settled = historyOf(all.filter(({ call }) => !call || !again.includes(call)));
  const next = withRun(state, run, { calls: [...run.calls, ...calls], flow: { ...flow, settled } });
  const children = next.children.map((one) =>
    again.some(({ child }) => child === one.id) ? { ...one, suspended: true } : one,
  );
  return { ...next, children };
}

export function isNapping({ status, prepared }: Call): boolean {
  return status === "sleeping" && prepared?.action?.type === "sleep" && prepared.action.ms <= longestNapMs;
}

/** The ends of the sleeps of these runs. */
export function wakings(runs: readonly Run[]): { event: NewEvent; at: number }[] {
  const found: { event: NewEvent; at: number }[] = [];
  for (const { id: run, flow, ending, calls } of runs) {
    if (!flow || ending) continue;
    for (const { id: call, tool, status, wakesAt: at = 0 } of calls) {
      if (status !== "sleeping") continue;
      const result = { content: [], isError: false };
      found.push({ event: { type: "tool.finished", run, call, tool, result, durationMs: 0 }, at });
    }
  }
  return found;
}
