import { textOf } from "@agent/contracts";
import { withWrite } from "./conversation.ts";
import type { CallEvents, EventOf } from "./events.ts";
import type { Feature, PublicBody } from "./feature.ts";
import { callOf, findCall, findRun } from "./lookups.ts";
import { plusItem } from "./paged.ts";
import { type Call, type Run, type SessionState, withCall, withRun } from "./state.ts";
import { publicRetry } from "./time.ts";

// The life of a call: prepared, started, and failed or finished. A flow's step is a call that no model made.

export const calls: Feature<CallEvents> = {
  events: {
    "step.reached": { required: ["call", "tool", "prepared"], apply: reached },
    "tool.prepared": { required: ["call", "tool", "prepared"], apply: prepared },
    "tool.started": {
      required: ["call", "tool", "attempt"],
      countsTime: true,
      apply: started,
      // Losing the intent to change something would let it be done again under a new key.
      mustSync: (state, { run, call }) => findCall(findRun(state, run), call)?.prepared?.effect !== "read",
      toPublic: ({ type, call, tool, attempt }, inputOf) => ({
        type,
        data: { callId: call, tool, input: inputOf(call) ?? null, attempt },
      }),
    },
    "tool.failed": {
      required: ["call", "tool", "error"],
      countsTime: true,
      apply: failed,
      toPublic: publicFailure,
      note: ({ retryAt, error }) =>
        error.code === "cancelled"
          ? error.message
          : `${retryAt === undefined ? "failed" : "failed, to be tried again"}: ${error.message}`,
    },
    "tool.finished": {
      required: ["call", "tool", "result", "durationMs"],
      countsTime: true,
      apply: finished,
      toPublic: publicResult,
    },
  },

  /** Notes a call that has changed something. One with a withheld or a late result was noted when that came. */
  onResult(state, _run, { id, tool, prepared, withheld, lateResult }, result) {
    if (!prepared || prepared.effect === "read" || result.isError || withheld || result === lateResult) return state;
    return withWrite(state, { call: id, tool, input: prepared.input }, "done", result);
  },
};

export function newCall({ traceId }: Run, id: string, tool: string, text: string): Call {
  const idempotencyKey = `${traceId}-${id}`;
  return { id, tool, arguments: text, idempotencyKey, status: "new", attempts: { started: 0, failed: 0 } };
}

function reached(state: SessionState, run: Run, { call: id, tool, prepared }: EventOf<"step.reached">): SessionState {
  const call: Call = { ...newCall(run, id, tool, JSON.stringify(prepared.input)), status: "ready", prepared };
  return withRun(state, run, { calls: plusItem(run.calls, call), steps: run.steps + 1 });
}

function prepared(state: SessionState, run: Run, event: EventOf<"tool.prepared">): SessionState {
  const call = callOf(run, event.call);
  // When a call is prepared again its arguments have their defaults, yet it is still the call that the model asked for.
  const identity = call.prepared?.identity.length ? call.prepared.identity : event.prepared.identity;
  return withCall(state, run, call, {
    status: "ready",
    prepared: { ...event.prepared, identity },
    carriedOver: undefined,
    arguments: JSON.stringify(event.prepared.input),
  });
}

function started(state: SessionState, run: Run, event: EventOf<"tool.started">): SessionState {
  const call = callOf(run, event.call);
  const counted = withRun(state, run, { usage: { ...run.usage, toolCalls: run.usage.toolCalls + 1 } });
  return withCall(counted, run, call, {
    status: "running",
    attempts: { started: event.attempt, failed: call.attempts.failed },
  });
}

function failed(state: SessionState, run: Run, { call: id, error, retryAt }: EventOf<"tool.failed">): SessionState {
  const call = callOf(run, id);
  const { attempts, status } = call;
  return withCall(state, run, call, {
    status: status !== "running" ? status : error.code === "tool_changed" ? "new" : "ready",
    attempts: { started: attempts.started, failed: attempts.failed + 1, retryAt },
  });
}

function finished(state: SessionState, run: Run, event: EventOf<"tool.finished">): SessionState {
  const call = callOf(run, event.call);
  const result = (event.result.isError && call.lateResult) || event.result;
  const progressed = run.recoveries === 0 ? state : withRun(state, run, { recoveries: 0 });
  return withCall(progressed, run, call, { status: "finished", result, invalid: event.mark === "invalid" });
}

export function publicFailure({ call, tool, error, retryAt }: CallEvents["tool.failed"]): PublicBody {
  return { type: "tool.failed", data: { callId: call, tool, error, ...publicRetry(retryAt) } };
}

export function publicResult({ call, tool, result, durationMs, mark }: CallEvents["tool.finished"]): PublicBody {
  const { content, isError, artifact } = result;
  const marks = { ...(artifact && { artifact }), ...(mark === "reused" && { reused: true as const }) };
  return {
    type: "tool.finished",
    data: { callId: call, tool, output: textOf(content), isError, durationMs, ...marks },
  };
}
