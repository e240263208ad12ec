import type { Action } from "@agent/contracts";
import { type Command, finishing, record, starting } from "../core/command.ts";
import { callsOf, childrenAtWork, isFlow, isUnfinished, preparedOf } from "../core/lookups.ts";
import { matching } from "../core/paged.ts";
import type { Call, Run, SessionState } from "../core/state.ts";
import { approvalAfter, approvalBefore, hasApproval } from "../features/approvals/approvals.ts";
import { boardEvents } from "../features/board/board.ts";
import { callsOfEndedChildren, forDelegated, forDelegation } from "../features/children/children.ts";
import { forkReason } from "../features/forks/forks.ts";
import { handoffResult } from "../features/handoffs/handoffs.ts";
import { insteadOfRepeat } from "../features/pending-calls/repeats.ts";
import { withdrawal, withdrawTool } from "../features/pending-calls/withdraw.ts";
import { askQuestion } from "../features/questions/questions.ts";
import { afterRewind } from "../features/rewind/rewound-writes.ts";
import { earlierRounds } from "../features/rounds/rounds.ts";
import { forUnknown } from "../features/unknown-outcomes/asking.ts";
import { isFlowRun } from "../kinds/flow/flow.ts";
import type { AnyEvent } from "./features.ts";

/** How many children of one run are at work at a time. Those that wait for a person do not count. */
const mostChildren = 32;

/**
 * How many of a flow's steps, or of a run's children, one decision looks at. No more than half as many are started at a
 * time, so the rest only have to wait their turn when very many go on at once, as after a resumption or many answers.
 */
export const mostAtOnce = 128;

const notStarted = matching<Call>(({ status }) => status === "new" || status === "ready");
const withUnknownOutcome = matching<Call>(({ status }) => status === "unknown");

/**
 * What is due for the calls of one reply. Reads and children run side by side, and every person is asked at once.
 * Any other call waits for each earlier one that is not a read, might not be, or is waiting for a person.
 * A flow's steps never wait for each other: its code says what comes first.
 */
export function forCalls(state: SessionState, run: Run): Command<AnyEvent>[] {
  const commands: Command<AnyEvent>[] = [];
  let blocked = false;
  let room = mostChildren - childrenAtWork(state, run, mostChildren).length;
  for (const call of isFlow(run) ? stepsToLookAt(state, run) : callsOf(run).filter(isUnfinished)) {
    const isRead = call.status !== "new" && call.status !== "waiting" && call.prepared?.effect === "read";
    const command = forCall(state, run, call);
    const isOrdered = command?.kind === "execute" || (command?.kind === "prepare" && call.carriedOver);
    const isOnBoard = call.status === "ready" && call.prepared?.action?.type === "board";
    const waits = blocked && (isOnBoard || (isOrdered && call.prepared?.effect !== "read"));
    if (command && !waits && (command.kind !== "delegate" || room-- > 0)) commands.push(command);
    // Recording changes the state, after which everything is decided again.
    if (isFlow(run) && (command?.kind === "ask" || (command?.kind === "record" && !command.notBefore))) break;
    blocked ||= !isRead && !isFlow(run);
  }
  return commands;
}

/** The steps of a flow for which something may be due. Those that sleep, or wait for a person or a child, cost nothing. */
function stepsToLookAt(state: SessionState, run: Run): Call[] {
  const { calls } = run;
  return [
    ...callsOfEndedChildren(state, run, mostAtOnce),
    ...withUnknownOutcome(calls),
    ...notStarted(calls, mostAtOnce),
  ];
}

function forCall(state: SessionState, run: Run, call: Call): Command<AnyEvent> | undefined {
  if (call.status === "running" || call.status === "waiting" || call.status === "sleeping") return undefined;
  if (call.status === "delegated") return forDelegated(state, run, call, isFlowRun(run) ? run.kind.earlier.writes : []);
  if (call.withheld) return approvalAfter(run, call);
  if (call.status === "unknown") return forUnknown(state, run, call);
  if (call.lateResult) return record(finishing(run, call, call.lateResult));
  // A flow's step comes prepared, and a flow whose step has changed does not get this far.
  if (isFlow(run)) return forPrepared(state, run, call, []);
  if (call.tool === withdrawTool.name) return record(...withdrawal(state, run, call));
  if (call.status === "new") return { kind: "prepare", run, call, notBefore: call.attempts.retryAt };
  // Giving a worker the same task twice in one reply can be meant, so such a call is not compared with earlier ones.
  return forPrepared(state, run, call, call.prepared?.action ? [] : callsOf(run));
}

/**
 * The checks that a valid call passes before it runs. The result of an earlier round or a rewound run is reused first.
 * A repeat of another call is caught next, so that nobody is asked twice. Then a person is asked, and last the call runs.
 * `reply` holds this call and those of which it must not be a repeat.
 */
function forPrepared(state: SessionState, run: Run, call: Call, reply: readonly Call[]): Command<AnyEvent> | undefined {
  const prepared = preparedOf(call);
  const [inRound, rewound] = [earlierRounds(state, run, call), afterRewind(state, run, call)];
  const result = inRound.result ?? rewound.result;
  const reason = inRound.reason ?? rewound.reason ?? forkReason(state, prepared);
  if (result && !hasApproval(call)) return record({ ...finishing(run, call, result), mark: "reused" });
  const ask = askQuestion(run, call) ?? approvalBefore(run, call, reason);
  const { action, effect } = prepared;
  const notBefore = call.attempts.retryAt;
  if (!ask && !action && effect === "read") return { kind: "execute", run, call, notBefore };

  const earlier = reply.slice(0, Math.max(0, reply.indexOf(call)));
  // An earlier call of the reply that has yet to be prepared may turn out to be the same one.
  if (earlier.some((other) => other.status === "new" && !other.prepared && other.tool === call.tool)) return undefined;
  const instead = insteadOfRepeat(state, run, call, earlier);
  if (instead) return record(instead);
  if (ask) return ask;
  return action ? { ...forAction(state, run, call, action), notBefore } : { kind: "execute", run, call, notBefore };
}

/** The calls that run no tool's code. */
function forAction(state: SessionState, run: Run, call: Call, action: Action): Command<AnyEvent> {
  switch (action.type) {
    case "delegate":
      return forDelegation(state, run, call);
    case "sleep":
      return record(starting(run, call));
    case "board":
      return record(starting(run, call), ...boardEvents(state, run, call, action.verb));
    case "handoff":
      return record(starting(run, call), finishing(run, call, handoffResult(run, action.agent)));
  }
}
