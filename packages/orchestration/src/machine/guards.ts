import type { EventOf, NewEvent } from "../journal/events.ts";
import { callOf, withCall } from "./apply-calls.ts";
import { plus, refunded, settled } from "./budget.ts";
import { type Command, fail, record } from "./command.ts";
import { expected, type Run, type SessionState, withRun } from "./state.ts";
import { withheldResult } from "./wording.ts";
import { withWrite } from "./writes.ts";

// What a guard's "ask" does to a run: it holds the thing back, a person answers, and it is released or the run fails.

export function held(state: SessionState, run: Run, { held, usage }: EventOf<"guard.held">): SessionState {
  const change = { held: { ...held, status: "new" } } as const;
  if (!usage) return withRun(state, run, change);
  const reply = held.hook === "afterModel" ? ({ role: "assistant", content: held.reply.content } as const) : undefined;
  const totals = reply ? settled(run, usage, reply) : refunded(run);
  return withRun(state, run, { ...change, ...totals, model: { ...run.model, running: false, reserved: undefined } });
}

export function resultHeld(
  state: SessionState,
  run: Run,
  { call, result, message }: EventOf<"tool.held">,
): SessionState {
  const { idempotencyKey, tool, prepared } = callOf(run, call);
  // It is known to have happened.
  const doubts = state.doubts.filter((doubt) => doubt.idempotencyKey !== idempotencyKey);
  const next =
    prepared && prepared.effect !== "read"
      ? withWrite(state, { call, tool, input: prepared.input }, "done", withheldResult)
      : state;
  return withCall({ ...next, doubts }, run, call, { status: "new", held: { result, message } });
}

export function guardCharged(state: SessionState, run: Run, { usage }: EventOf<"guard.charged">): SessionState {
  const { inputTokens = 0, outputTokens = 0, costUsd } = usage;
  return withRun(state, run, {
    usage: plus(run.usage, usage),
    spent: { tokens: run.spent.tokens + inputTokens + outputTokens, costUsd: run.spent.costUsd + (costUsd ?? 0) },
  });
}

export function withHeldStatus(state: SessionState, run: Run, status: "asked" | "approved" | "denied"): SessionState {
  const wakes = status !== "asked" && run.phase === "awaiting_answer";
  const phase = wakes ? (run.input ? "initializing" : run.flow ? "awaiting_tools" : "thinking") : run.phase;
  return withRun(state, run, { phase, held: { ...expected(run.held, "something held"), status } });
}

/** What is due for a run that a guard holds. Undefined if it goes on as usual. */
export function forHeld(run: Run): Command[] | undefined {
  const { id, held } = run;
  if (!held) return undefined;
  const { status, message, input } = held;
  if (status === "new")
    return [
      {
        kind: "ask",
        ask: { kind: "approval", run: id, call: "", message, input, timeoutMs: run.terms?.approvalTimeoutMs },
      },
    ];
  if (status === "asked") return [];
  if (status === "denied") return [fail(run, { code: "blocked", message: `${message} It was not approved.` })];
  if (held.hook === "beforeModel") return undefined;
  if (held.hook === "onOutput")
    return [record({ type: "run.stopping", run: id, ending: { status: "done", output: input } })];
  // A reply was paid for when it was held.
  const usage = { durationMs: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 };
  const release: NewEvent =
    held.hook === "onInput"
      ? { type: "input.checked", run: id, input: held.messages }
      : { type: "model.replied", run: id, ...held.reply, usage };
  return [record(release)];
}
