import { type Action, type Json, type Message, outputText, textOf, textPart } from "@agent/contracts";
import type { CallResult, EventOf, NewEvent } from "../journal/events.ts";
import { callOf, preparedOf, withCall } from "./apply-calls.ts";
import { newRun } from "./apply-runs.ts";
import { limitsOf } from "./budget.ts";
import { type Command, record } from "./command.ts";
import { hasEnded } from "./phases.ts";
import { type Call, emptySession, expected, findRun, type Run, type SessionState } from "./state.ts";
import { ancestorsOf, conversationIn } from "./tree.ts";
import { childFailure, failure } from "./wording.ts";

// A call that is handed to a child run, from its start to its result.

type Delegation = Extract<Action, { type: "delegate" }>;

export function delegationOf(call: Call): Delegation & { task: Json } {
  const { action, input } = preparedOf(call);
  return { ...(action as Delegation), task: (input as { task?: Json }).task ?? null };
}

export function childQueued(state: SessionState, event: EventOf<"child.queued">): SessionState {
  const parent = expected(findRun(state, event.parent), "a run");
  const { forward, asData, limits, round, task } = delegationOf(callOf(parent, event.call));
  const own = forward ? expected(parent.flow, "a flow") : undefined;
  const input = own ? withNote(own.input, event.input) : event.input;
  const child: Run = {
    ...newRun(state, { ...event, input, limits, traceId: parent.traceId, data: parent.data, inputHash: "" }),
    parent: { run: parent.id, call: event.call, root: parent.parent?.root ?? parent.id, round },
    conversation: conversationIn(own?.earlier ?? emptySession),
    value: own ? parent.value : typeof task === "string" && !asData ? undefined : task,
  };
  const next = withCall(state, parent, event.call, { status: "delegated", child: child.id });
  return { ...next, children: [...next.children, child] };
}

/** The note joins the user's last message, so that the two stay one goal. */
function withNote(input: readonly Message[], [note]: readonly Message[]): Message[] {
  const last = input.at(-1);
  if (!note) return [...input];
  if (last?.role !== "user") return [...input, note];
  const text = textPart(`${textOf(last.content)}\n\n${textOf(note.content)}`);
  return [
    ...input.slice(0, -1),
    { role: "user", content: [text, ...last.content.filter(({ type }) => type !== "text")] },
  ];
}

/** Starts the child, unless that would go too deep. */
export function forDelegation(state: SessionState, run: Run, call: Call): Command {
  const line = [run, ...ancestorsOf(state, run)];
  const full = line.find((one, levels) => levels >= (limitsOf(one).depth ?? Infinity));
  if (!full) return { kind: "delegate", run, call };
  const path = [...line.map(({ agent }) => agent).reverse(), delegationOf(call).agent].join(" → ");
  const message = `${path} goes deeper than the limit of "${full.agent}" (depth=${limitsOf(full).depth}), so it did not run.`;
  return record(finishing(run, call, { ...failure(message), code: "budget_exceeded" }, 0));
}

/** What is due for a call whose child exists: nothing while it goes on, and then its result. */
export function forDelegated(state: SessionState, run: Run, call: Call): Command | undefined {
  const child = expected(findRun(state, call.child), "a child");
  if (!hasEnded(child.phase)) return undefined;
  if (child.suspended) return record({ type: "run.resumed", run: child.id });
  const result = resultOf(child, run);
  // A flow is given the bare text, and carries the mark on to its own result.
  const isMarked = child.conversation?.holdsUntrusted;
  return record(finishing(run, call, isMarked ? { ...result, untrusted: true } : result, child.activeMs));
}

function resultOf(child: Run, parent: Run): CallResult {
  const ending = expected(child.ending, "an ending");
  if (ending.status === "done") {
    const text = parent.flow ? JSON.stringify(ending.output) : outputText(ending.output);
    return { content: [textPart(text)], isError: false };
  }
  const error = ending.status === "failed" ? ending.error : { code: "cancelled", message: "It was cancelled." };
  return { ...childFailure(child, error, parent), code: error.code };
}

export function finishing(run: Run, call: Call, result: CallResult, durationMs = 0): NewEvent {
  return { type: "tool.finished", run: run.id, call: call.id, tool: call.tool, result, durationMs };
}
