import type { Action, AgentTask, ExecutionResult, Json, Message } from "@agent/contracts";
import { type ChildWork, type Command, finishing, record, starting, stopping } from "../../core/command.ts";
import type { CallResult, CoreEvents, EventOf, NewEvent } from "../../core/events.ts";
import type { Environment, Feature } from "../../core/feature.ts";
import { withOwnCallIds } from "../../core/history.ts";
import {
  about,
  ancestorsOf,
  callOf,
  descendantsOf,
  expected,
  findCall,
  findRun,
  isFlow,
  preparedOf,
  runOf,
} from "../../core/lookups.ts";
import { grouped, listOf, plusItem } from "../../core/paged.ts";
import { hasEnded, isGoingOn } from "../../core/phases.ts";
import { goalOf, newRun } from "../../core/runs.ts";
import {
  type Call,
  childrenById,
  emptyConversation,
  type Run,
  type SessionState,
  type Write,
  withCall,
  withRun,
} from "../../core/state.ts";
import { prepareTimeoutMs, type TaskPlace, taskBase } from "../../core/tasks.ts";
import { failure, resultFor } from "../../core/wording.ts";
import { limitsOf } from "../budget/limits.ts";
import { nextRetry } from "../retries/backoff.ts";
import type { UntrustedConversation } from "../untrusted/untrusted.ts";
import type { ChildRun } from "./child-conversation.ts";

// A call that is handed to a child run, from the child's start to the call's result.

/** The event's `run` is the child. */
export type ChildEvents = { "child.queued": { parent: string; call: string; agent: string; input: Message[] } };

/** `child` is the id of the run that the call was handed to. */
export type DelegatedCall = Call & { child?: string };

type Delegation = Extract<Action, { type: "delegate" }> & { task: Json };

export const children: Feature<ChildEvents> = {
  events: {
    "child.queued": {
      required: ["parent", "call", "agent", "input"],
      applyToSession: childQueued,
      toPublic: ({ agent, input, call }) => ({ type: "run.queued", data: { agent, input, callId: call } }),
    },
  },
  on: {
    "run.stopping": (state, run: ChildRun, { suspended }) => withRun(state, run, { suspended }),
    "run.resumed": (state, run: ChildRun, _event, before) =>
      before.run.phase === "failed" ? withRun(state, run, { suspended: undefined }) : state,
    "tool.finished": (state, run, { call }) => withoutChild(state, run, callOf(run, call)),
  },
};

export function delegationOf(call: Call): Delegation {
  const { action, input } = preparedOf(call);
  return { task: (input as { task?: Json }).task ?? null, ...(action as Extract<Action, { type: "delegate" }>) };
}

function childQueued(state: SessionState, event: EventOf<"child.queued", ChildEvents>): SessionState {
  const parent = runOf(state, event.parent);
  const call: DelegatedCall = callOf(parent, event.call);
  const { asData, limits, round, task, timeoutMs } = delegationOf(call);
  const child: ChildRun = {
    ...newRun(state, {
      ...event,
      limits,
      traceId: parent.traceId,
      user: parent.user,
      data: parent.data,
      inputHash: "",
    }),
    goal: goalOf(event.input, typeof task === "string" && !asData ? undefined : task),
    parent: { run: parent.id, call: call.id, root: parent.parent?.root ?? parent.id, round, timeoutMs },
    conversation: emptyConversation,
  };
  const next = withCall(state, parent, call, { status: "delegated", child: child.id });
  return { ...next, children: plusItem(next.children, child) };
}

/** A child leaves the state with its call's result. A flow's failed child stays, since resuming the flow resumes it. */
function withoutChild(state: SessionState, run: Run, call: DelegatedCall): SessionState {
  const child: ChildRun | undefined = findRun(state, call.child);
  if (!child) return state;
  if (isFlow(run) && child.phase === "failed") return withRun(state, child, { isReported: true });
  const gone = [child, ...descendantsOf(state, child)];
  return { ...state, children: gone.reduce((rest, { id }) => childrenById.remove(rest, id), state.children) };
}

const unreportedByParent = grouped<ChildRun>(({ phase, isReported, parent }) =>
  hasEnded(phase) && !isReported ? parent?.run : undefined,
);

/** The first `most` of the run's calls that still wait for a child that has ended. */
export function callsOfEndedChildren(state: SessionState, run: Run, most: number): Call[] {
  return unreportedByParent(state.children, run.id, most).flatMap(
    ({ parent }) => findCall(run, parent?.call ?? "") ?? [],
  );
}

/** Starts the call's child, unless that would go too deep. */
export function forDelegation(state: SessionState, run: Run, call: Call): Command {
  const line = [run, ...ancestorsOf(state, run)];
  const full = line.find((one, levels) => levels >= (limitsOf(one).depth ?? Infinity));
  if (!full) return { kind: "delegate", run, call };
  const path = [...line.map(({ agent }) => agent).reverse(), delegationOf(call).agent].join(" → ");
  const message = `${path} goes deeper than the limit of "${full.agent}" (depth=${limitsOf(full).depth}), so it did not run.`;
  return record(finishing(run, call, failure(message, "budget_exceeded")));
}

/** The task that turns the call's arguments into its child's input, or refuses them. */
export function admissionTask(work: ChildWork, place: TaskPlace): AgentTask {
  const { agent: targetAgent, task, asData } = delegationOf(work.call);
  const input = asData ? JSON.stringify(task) : task;
  return { kind: "agent", callId: work.call.id, targetAgent, input, ...taskBase(work, place, prepareTimeoutMs) };
}

/**
 * The events for the end of an admission task: the child is queued, or the call fails. A failed admission can be
 * retried, though a child that has run never is.
 */
export function afterAdmission(
  run: Run,
  task: AgentTask,
  result: ExecutionResult,
  env: Environment,
): NewEvent<CoreEvents & ChildEvents>[] {
  const call = findCall(run, task.callId);
  if (!call || call.status === "finished" || !isGoingOn(run)) return [];
  if (result.status !== "success") {
    const { error } = result;
    const retry = nextRetry(error, call.attempts, task.retry, env);
    if (retry) return [{ type: "tool.failed", ...about(run, call), error, ...retry }];
    return [finishing(run, call, failure(error.message, error.code))];
  }
  const input = withOwnCallIds(result.output.type === "admitted" ? result.output.messages : [], env.ids);
  const child = { run: env.ids.run(), parent: run.id, call: call.id, agent: task.targetAgent, input };
  return [starting(run, call), { type: "child.queued", ...child }];
}

/**
 * What is due for a call whose child exists: nothing while that goes on, then its result. `inherited` are writes that
 * the child began with.
 */
export function forDelegated(
  state: SessionState,
  run: Run,
  call: DelegatedCall,
  inherited: readonly Write[],
): Command | undefined {
  const child: ChildRun = expected(findRun(state, call.child), "a child");
  if (!hasEnded(child.phase)) return undefined;
  if (child.suspended) return record({ type: "run.resumed", run: child.id });
  const ending = expected(child.ending, "an ending");
  const result = ending.status === "done" ? resultFor(run, ending.output) : childFailure(child, run, inherited);
  const { holdsUntrusted }: UntrustedConversation = child.conversation ?? emptyConversation;
  const isUntrusted = holdsUntrusted || preparedOf(call).untrusted;
  return record(finishing(run, call, isUntrusted ? { ...result, untrusted: true } : result, child.elapsed.ms));
}

/** The parent may try the work again, so it is told what the child has already done and must not be repeated. */
function childFailure(
  { agent, conversation, calls, ending }: ChildRun,
  parent: Run,
  inherited: readonly Write[],
): CallResult {
  const { code, message } =
    ending?.status === "failed" ? ending.error : { code: "cancelled", message: "It was cancelled." };
  const others = new Set(inherited.map(({ call }) => call));
  const done = conversation?.writes.filter(({ status, call }) => status === "done" && !others.has(call)) ?? [];
  const lines = [
    ...done.slice(-20).map(({ tool, input }) => `- done: ${tool} ${input}`),
    ...(done.length > 20 ? [`- and ${done.length - 20} before those`] : []),
    ...listOf(calls).flatMap(({ status, tool }) =>
      status === "unknown" ? `- unknown, and may have happened: ${tool}` : [],
    ),
  ];
  const changes =
    lines.length === 0 ? "" : `\nBefore that, it had changed things. Do not repeat them:\n${lines.join("\n")}`;
  // A child cannot be resumed by itself, and the limits given to `resume` are the root's, so the usual advice is wrong.
  const advice = isFlow(parent) ? " Raise it where it is set, then resume." : "";
  return failure(
    `Agent "${agent}" failed (${code}): ${message.replace(" Resume it with a higher one.", advice)}${changes}`,
    code,
  );
}

const goingOnByParent = grouped<Run>((run) => (isGoingOn(run) ? run.parent?.run : undefined));

/** The event that stops the first child of the run `id` whose result is no longer wanted, if there is one. */
export function stopOrphan(state: SessionState, id: string): NewEvent | undefined {
  const parent = findRun(state, id);
  const ending = parent?.ending;
  // A parent that has stopped wants none of its children, so the first will do.
  for (const child of goingOnByParent(state.children, id, ending ? 1 : Infinity)) {
    if (ending?.status === "failed") return { type: "run.stopping", run: child.id, ending, suspended: true };
    const isWanted = !ending && findCall(parent, child.parent?.call ?? "")?.status === "delegated";
    if (!isWanted) return stopping(child, { status: "cancelled" });
  }
  return undefined;
}
