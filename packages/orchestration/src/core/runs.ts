import { type Json, type Message, textOf, textPart } from "@agent/contracts";
import { closeStep, takeTurn } from "./conversation.ts";
import type { EventOf, RunEvents } from "./events.ts";
import type { Feature } from "./feature.ts";
import { callsOf, isFlow, isUnfinished } from "./lookups.ts";
import { mapItems, noItems } from "./paged.ts";
import type { Phase } from "./phases.ts";
import { type Call, type Goal, type Run, type SessionState, withRun } from "./state.ts";

// The life of a run of any kind: queued, started, paused or recovered, and ended.

export const runs: Feature<RunEvents> = {
  events: {
    "run.queued": {
      required: ["agent", "input", "inputHash", "traceId"],
      applyToSession: (state, event) => ({
        ...state,
        scope: state.scope ?? event.scope,
        runs: [...state.runs, newRun(state, event)],
      }),
      toPublic: ({ agent, input, messageIds }) => ({
        type: "run.queued",
        data: { agent, input, ...(messageIds && { messageIds }) },
      }),
    },
    "run.started": {
      required: ["terms"],
      apply: activated,
      toPublic: ({ terms }) => ({ type: "run.started", data: { model: terms.models[0]?.name ?? "" } }),
    },
    "run.continued": {
      required: ["terms"],
      apply: activated,
      toPublic: ({ terms }) => ({ type: "run.resumed", data: { model: terms.models[0]?.name ?? "" } }),
    },
    "run.revised": { required: ["terms"], apply: (state, run, { terms }) => withRun(state, run, { config: terms }) },
    "run.resumed": {
      required: [],
      apply: resumed,
      note: ({ limits }) => (limits ? `resumed with the limits ${JSON.stringify(limits)}` : "resumed"),
    },
    "run.recovered": { required: [], apply: recovered, note: () => "taken over: its process had stopped" },
    "run.paused": {
      required: [],
      apply: (state, run) => inactive(withRun(state, run, { phase: "awaiting_answer", config: undefined }), run),
      toPublic: ({ type }) => ({ type, data: {} }),
      note: () => "paused",
    },
    "run.stopping": {
      required: ["ending"],
      apply: stopped,
      note: ({ ending }) => (ending.status === "failed" ? `stopped: ${ending.error.code}` : undefined),
    },
    "run.finished": {
      required: ["ending", "usage"],
      apply: finished,
      toPublic: ({ type, ending, usage }) => ({ type, data: { ...ending, usage } }),
    },
  },
};

/** A run is an agent's until it starts, since only the code that it starts under says whether it is a flow. */
export function newRun(state: SessionState, event: Omit<EventOf<"run.queued">, "type">): Run {
  const { run: id, agent, traceId, inputHash, user, data, tools, input, at } = event;
  return {
    kind: { type: "agent" },
    id,
    agent,
    traceId,
    queued: { seq: state.seq + 1, at, inputHash },
    goal: goalOf(input),
    user,
    data,
    tools,
    input,
    phase: "initializing",
    ending: undefined,
    config: undefined,
    ownLimits: event.limits,
    usage: { modelCalls: 0, toolCalls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 },
    steps: 0,
    recoveries: 0,
    elapsed: { ms: 0, at },
    model: { started: 0, failed: 0, running: false },
    calls: noItems,
    sealed: false,
  };
}

export function goalOf(input: readonly Message[], value?: Json): Goal {
  const request = input.findLast((message) => message.role === "user")?.content ?? [];
  const attachments = request.filter((part) => part.type !== "text");
  return { text: textOf(request), attachments: attachments.length > 0 ? attachments : undefined, value };
}

export function goalMessage({ goal: { text, attachments = [] } }: Run, heading = ""): Message {
  return { role: "user", content: [textPart(heading + text), ...attachments] };
}

/**
 * Adds the time up to `at` to the run's. A run has a config only while it is being driven, and other time is not its
 * own.
 */
export function elapsedTo({ config, elapsed }: Run, at: number): Partial<Run> {
  return config ? { elapsed: { ms: elapsed.ms + Math.max(0, at - elapsed.at), at } } : {};
}

function activated(state: SessionState, run: Run, event: EventOf<"run.started" | "run.continued">): SessionState {
  // The current code may give a tool another schema or effect, so a call that has not run is prepared again.
  const unprepared = (call: Call): Call =>
    call.status === "ready" ? { ...call, status: "new", carriedOver: true } : call;
  return withRun(run.parent ? state : takeTurn(state, run.id), run, {
    config: event.terms,
    elapsed: { ms: run.elapsed.ms, at: event.at },
    calls: isFlow(run) ? run.calls : mapItems(run.calls, unprepared),
  });
}

/** A failed run goes back to where it was, and its attempts are counted afresh. */
function resumed(state: SessionState, run: Run, { limits }: EventOf<"run.resumed">): SessionState {
  const ownLimits = { ...run.ownLimits, ...limits };
  if (run.phase !== "failed") return withRun(state, run, { ownLimits });
  return withRun(state, run, {
    ownLimits,
    recoveries: 0,
    phase: phaseToGoOnIn(run),
    ending: undefined,
    model: { started: run.model.started, failed: 0, running: false },
    calls: mapItems(run.calls, (call) => ({ ...call, attempts: { started: call.attempts.started, failed: 0 } })),
  });
}

/** The phase in which a run that has failed or paused takes up its work again. */
export function phaseToGoOnIn(run: Run): Phase {
  if (run.input) return "initializing";
  if (isFlow(run) || callsOf(run).some(isUnfinished)) return "awaiting_tools";
  return callsOf(run).length === 0 ? "thinking" : "tools_done";
}

/** What was running is due again, except a write: its outcome is now unknown. */
function recovered(state: SessionState, run: Run, { at }: EventOf<"run.recovered">): SessionState {
  const lost = (call: Call): Call => ({ ...call, status: call.prepared?.effect === "write" ? "unknown" : "ready" });
  return withRun(state, run, {
    config: undefined,
    elapsed: { ms: run.elapsed.ms, at },
    recoveries: run.recoveries + 1,
    model: { ...run.model, running: false },
    calls: mapItems(run.calls, (call) => (call.status === "running" ? lost(call) : call)),
  });
}

/** No call waits for a person any longer. If the run is resumed, that person is asked anew. */
function stopped(state: SessionState, run: Run, { ending }: EventOf<"run.stopping">): SessionState {
  const calls = mapItems(run.calls, (call): Call => (call.status === "waiting" ? { ...call, status: "new" } : call));
  return withRun(state, run, { phase: "finalizing", ending, calls });
}

function finished(state: SessionState, run: Run, { ending }: EventOf<"run.finished">): SessionState {
  // A failed run keeps its open calls, in case it is resumed.
  const closed = ending.status === "failed" ? state : closeStep(state, run);
  return inactive(withRun(closed, run, { phase: ending.status, ending, config: undefined }), run);
}

function inactive(state: SessionState, { id }: Run): SessionState {
  return state.active === id ? { ...state, active: undefined } : state;
}
