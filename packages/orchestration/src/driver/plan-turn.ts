import { unknownAgent } from "../errors.ts";
import { newId } from "../ids.ts";
import type { Draft } from "../journal/draft.ts";
import type { NewEvent } from "../journal/events.ts";
import type { Command, Work } from "../machine/command.ts";
import { decide } from "../machine/decide.ts";
import { type Ask, firstReminderMs } from "../machine/interrupts.ts";
import { expected, type Run } from "../machine/state.ts";
import { beginModel } from "./begin-model.ts";
import { manifestToday } from "./manifest-today.ts";
import { memoryTaskFor } from "./memory-tasks.ts";
import { shortestVouchMs } from "./stragglers.ts";
import { attemptOf, baseOf, taskIdOf, toolTaskFor } from "./tasks.ts";
import { getsSlot, type Planner, type Turn } from "./turn.ts";

/** Records all that is due now, deciding again after each event. It starts nothing, so it can be repeated. */
export function planTurn(draft: Draft, planner: Planner): Turn {
  const turn: Turn = { launches: new Map(), queued: new Set(), manifest: planner.manifest };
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
  else if (command.kind === "ask") draft.add(opening(command.ask, draft.now, planner));
  else if (planner.draining) return false;
  else if (command.kind !== "activate") begin(command, draft, turn, planner);
  else if (planner.claims.has(command.run.id)) activate(command.run, draft, turn, planner);
  else turn.yields = true;
  return draft.state.seq !== seq;
}

function write(event: NewEvent, draft: Draft, { claims }: Planner): void {
  draft.add(event);
  // No other process knows that these have set a paused run going.
  if (event.type === "interrupt.closed" || event.type === "tool.withdrawn") claims.add(event.run);
}

function activate(run: Run, draft: Draft, turn: Turn, { context, session }: Planner): void {
  const agent = context.agents.get(run.agent);
  if (!agent) {
    turn.blocked = unknownAgent(run.agent, context.agents, run.id);
    return;
  }
  const manifest = manifestToday(context, agent, { state: draft.state, session, run });
  if ("code" in manifest) {
    draft.add({ type: "run.stopping", run: run.id, ending: { status: "failed", error: manifest } });
    return;
  }
  turn.manifest = manifest;
  draft.attach(manifest.blob);
  draft.add({ type: run.input && !run.held ? "run.started" : "run.continued", run: run.id, terms: manifest.terms });
}

function begin(work: Work, draft: Draft, turn: Turn, planner: Planner): void {
  const { context, pool, session } = planner;
  const id = taskIdOf(work);
  const manifest = expected(turn.manifest, "a manifest");
  if (pool.isRunning(id) || turn.launches.has(id)) return;
  if (!("call" in work)) {
    if (work.kind === "model" || work.kind === "summary") beginModel(work.run, draft, turn, planner);
    else if (work.kind === "check") {
      const base = baseOf(work, draft.state, session, manifest.terms.retry);
      turn.launches.set(id, { work, task: { kind: "check", input: expected(work.run.input, "an input"), ...base } });
    } else if (getsSlot(work, turn, planner))
      turn.launches.set(id, { work, task: memoryTaskFor(work, draft.state, session, manifest) });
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
  turn.launches.set(id, { work, task: toolTaskFor(work, draft.state, session, manifest.terms.retry) });
}

/** The last moment that a `Date` can hold. */
const endOfTime = 8.64e15;

function opening(
  { id, run, call, timeoutMs, kind, message, ...rest }: Ask,
  now: number,
  { context, session }: Planner,
): NewEvent {
  const expiry =
    timeoutMs === undefined ? {} : { expiresAt: new Date(Math.min(now + timeoutMs, endOfTime)).toISOString() };
  return {
    type: "interrupt.opened",
    run,
    call,
    interrupt: { id: id ?? newId.interrupt(), kind, message, session, runId: run, rootRunId: run, ...rest, ...expiry },
    remindAt: context.announces && id === undefined ? now + firstReminderMs : undefined,
  };
}
