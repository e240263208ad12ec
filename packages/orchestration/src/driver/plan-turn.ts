import { endOfTime } from "@agent/contracts";
import { unknownAgent } from "../errors.ts";
import { flowEvents } from "../flows/plan-flow.ts";
import type { Draft } from "../journal/draft.ts";
import type { NewEvent } from "../journal/events.ts";
import type { Command, Work } from "../machine/command.ts";
import { decide } from "../machine/decide.ts";
import { type Ask, firstReminderMs } from "../machine/interrupts.ts";
import { expected, findRun, type Run } from "../machine/state.ts";
import { rootIdOf } from "../machine/tree.ts";
import { beginModel } from "./begin-model.ts";
import { manifestToday } from "./manifest-today.ts";
import { memoryTaskFor } from "./memory-tasks.ts";
import { shortestVouchMs } from "./stragglers.ts";
import { agentTaskFor, attemptOf, baseOf, taskIdOf, toolTaskFor } from "./tasks.ts";
import { getsSlot, type Planner, type Turn, withManifest } from "./turn.ts";

/** Records all that is due now, deciding again after each event. It starts nothing, so it can be repeated. */
export function planTurn(draft: Draft, planner: Planner): Turn {
  const turn: Turn = { launches: new Map(), queued: new Set(), manifests: planner.manifests };
  do {
    turn.queued.clear();
    turn.wakeAt = undefined;
  } while (decide(draft.state).some((command) => carryOut(command, draft, turn, planner)));
  return turn;
}

/** Returns whether the state has changed. */
function carryOut(command: Command, draft: Draft, turn: Turn, planner: Planner): boolean {
  if (command.notBefore !== undefined && command.notBefore > draft.now) {
    turn.wakeAt = Math.min(turn.wakeAt ?? Infinity, command.notBefore);
    return false;
  }
  const seq = draft.state.seq;
  if (command.kind === "record") for (const event of command.events) write(event, draft, planner);
  else if (command.kind === "ask") draft.add(opening(command.ask, draft, planner));
  else if (planner.draining) return false;
  else if (command.kind === "flow") lookAtFlow(command, draft, turn, planner);
  else if (command.kind !== "activate") begin(command, draft, turn, planner);
  else if (command.run.parent || planner.claims.has(command.run.id)) activate(command.run, draft, turn, planner);
  else turn.yields = true;
  return draft.state.seq !== seq;
}

function write(event: NewEvent, draft: Draft, { claims }: Planner): void {
  const root = rootIdOf(draft.state, event.run);
  draft.add(event);
  // No other process knows that these have set a paused run going.
  if (/^(interrupt\.closed|tool\.withdrawn|tool\.finished)$/.test(event.type)) claims.add(root);
}

function lookAtFlow(
  { run, isIdle }: { run: Run; isIdle: boolean },
  draft: Draft,
  turn: Turn,
  { flows }: Planner,
): void {
  const standing = flows.of(run.id)?.standing(run, draft.now) ?? { type: "busy" };
  if (standing.type === "busy" && standing.until) turn.wakeAt = Math.min(turn.wakeAt ?? Infinity, standing.until);
  for (const event of flowEvents(draft.state, run, standing, isIdle, draft.ids)) draft.add(event);
}

/** Nothing runs for a flow until its function has shown that it is the same, and has given its steps' code and agents. */
function awaitsReplay(run: Run | undefined, { flows }: Planner): boolean {
  return run?.flow !== undefined && !flows.of(run.id)?.isReplayed;
}

function activate(run: Run, draft: Draft, turn: Turn, planner: Planner): void {
  const { context, session } = planner;
  if (awaitsReplay(run.parent && findRun(draft.state, run.parent.run), planner)) return;
  const before = turn.manifests.get(run.parent?.run ?? (run.handsTo === undefined ? "" : run.id));
  const agent = planner.flows.agentOf(draft.state, run, before?.agent.team);
  if (!agent) {
    turn.blocked = unknownAgent(run.agent, context.agents, run.parent?.root ?? run.id);
    return;
  }
  const manifest = manifestToday(context, agent, { state: draft.seenBy(run), session, run });
  if ("code" in manifest) {
    draft.add({ type: "run.stopping", run: run.id, ending: { status: "failed", error: manifest } });
    return;
  }
  const limits = planner.flows.changedLimits(draft.state, run);
  if (limits) draft.add({ type: "run.resumed", run: run.id, limits });
  withManifest(turn, draft, run, manifest);
  draft.attach(manifest.blob);
  draft.add({ type: run.input && !run.held ? "run.started" : "run.continued", run: run.id, terms: manifest.terms });
}

function begin(work: Work, draft: Draft, turn: Turn, planner: Planner): void {
  const { context, pool, session } = planner;
  const id = taskIdOf(work);
  const manifest = expected(turn.manifests.get(work.run.id), "a manifest");
  const { agent } = manifest;
  if (pool.isRunning(id) || turn.launches.has(id) || awaitsReplay(work.run, planner)) return;
  if (work.kind === "delegate") {
    turn.launches.set(id, { work, agent, task: agentTaskFor(work, draft.state, session, manifest.terms.retry) });
    return;
  }
  if (!("call" in work)) {
    if (work.kind === "model" || work.kind === "summary") beginModel(work.run, draft, turn, planner);
    else if (work.kind === "check") {
      const base = baseOf(work, draft.state, session, manifest.terms.retry);
      turn.launches.set(id, {
        work,
        agent,
        task: { kind: "check", input: expected(work.run.input, "an input"), ...base },
      });
    } else if (getsSlot(work, turn, planner))
      turn.launches.set(id, { work, agent, task: memoryTaskFor(work, draft.seenBy(work.run), session, manifest) });
    return;
  }
  // The journal says that the earlier attempt has ended only because this process was too busy to say otherwise.
  if (work.kind === "execute" && context.stragglers.has(work.call.idempotencyKey)) {
    const { id: call, tool } = work.call;
    const error = { class: "transient", code: "timeout", message: `${tool} is still running.` } as const;
    draft.add({
      type: "tool.doubted",
      run: work.run.id,
      call,
      tool,
      reason: "timeout",
      error,
      runningUntil: draft.now + shortestVouchMs,
    });
    return;
  }
  if (!getsSlot(work, turn, planner)) return;
  const { run, call } = work;
  if (work.kind === "execute")
    draft.add({ type: "tool.started", run: run.id, attempt: attemptOf(work), call: call.id, tool: call.tool });
  const step = planner.flows.of(run.id)?.step(call.tool)?.tool;
  turn.launches.set(id, { work, agent, step, task: toolTaskFor(work, draft.state, session, manifest.terms.retry) });
}

function opening(
  { id, run, call, timeoutMs, kind, message, ...rest }: Ask,
  { state, now }: Draft,
  { context, session }: Planner,
): NewEvent {
  const expiry =
    timeoutMs === undefined ? {} : { expiresAt: new Date(Math.min(now + timeoutMs, endOfTime)).toISOString() };
  return {
    type: "interrupt.opened",
    run,
    call,
    interrupt: {
      id: id ?? context.ids.interrupt(),
      kind,
      message,
      session,
      runId: run,
      rootRunId: rootIdOf(state, run),
      ...rest,
      ...expiry,
    },
    remindAt: context.announces && id === undefined ? now + firstReminderMs : undefined,
  };
}
