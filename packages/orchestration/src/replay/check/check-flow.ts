import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { type Clock, type Json, mapStrings, messageOf, type TextFilter } from "@agent/contracts";
import type { AgentPlan, Step } from "../../core/agent-plan.ts";
import { expected, type Run } from "../../core/state.ts";
import { Alarm } from "../../driver/alarm.ts";
import { hasApproval } from "../../features/approvals/asking.ts";
import { guardFlowOutput } from "../../features/guards/guard-reply.ts";
import { flowArguments, flowOf, type SettledStep } from "../../kinds/flow/flow.ts";
import { settleStep } from "../../kinds/flow/live-flow.ts";
import {
  type Comparison,
  type CurrentCode,
  guardingAt,
  isBlock,
  type Moment,
  type Verdict,
  verdictOf,
} from "./comparison.ts";

type Asked = { step: Step; resolve(value: Json | undefined): void; reject(error: unknown): void };

/** One call of the current function. `fresh` are the steps that it has asked for, and the recording has not come to. */
type Attempt = {
  asked: Map<string, Asked>;
  fresh: Set<string>;
  told: number;
  elapsedMs: number;
  end?: { returns: Json } | { throws: string };
};

/** How long the function may take over something that is no step. */
const patienceMs = 2_000;

/** Calls a flow's function, and tells it the recorded results in their order. Steps are known by name, since redaction changes hashes. */
export class FlowCheck {
  readonly #comparison: Comparison;
  readonly #outputFilter: TextFilter;
  readonly #clock: Clock;
  readonly #alarm: Alarm;
  readonly #reached = new Set<string>();
  #attempt: Attempt | undefined;

  constructor(comparison: Comparison, { outputFilter, clock }: CurrentCode) {
    this.#clock = clock;
    this.#alarm = new Alarm(clock);
    this.#comparison = comparison;
    this.#outputFilter = outputFilter;
  }

  /** `run` is as the event left it. */
  async onEvent(moment: Moment, run: Run): Promise<void> {
    const { event } = moment;
    // Resuming takes back the failures that it tries again, and the function must not have heard of them.
    if (event.type === "run.resumed" && moment.run.phase === "failed") this.#attempt = undefined;
    if (moment.run.ending || this.#comparison.result.difference) return;
    const attempt = this.#attempt ?? this.#start(moment, run);
    this.#attempt = attempt;
    const { settled } = flowOf(run);
    for (; attempt.told < settled.length; attempt.told++) {
      const { name, result, activeMs } = settled.shared[attempt.told] as SettledStep;
      const asked = await this.#comesTo(attempt, name);
      if (!asked) return;
      attempt.elapsedMs = activeMs;
      settleStep(asked, name, result);
      await yieldToEventLoop();
    }

    if (event.type === "step.reached") {
      const asked = await this.#comesTo(attempt, event.tool);
      if (asked)
        this.#comparison.decide(`step "${event.tool}"`, shapeOf(event.prepared), shapeOf(await loaded(asked.step)));
    } else if (event.type === "run.paused" && attempt.fresh.size > 0) this.#differs(attempt, "It waits.");
    else if (event.type === "guard.held") await this.#returns(attempt, moment, event.held.input, "asks a person");
    else if (event.type === "run.stopping" && !event.suspended && !hasApproval(moment.run)) {
      const { ending } = event;
      if (ending.status === "done") await this.#returns(attempt, moment, ending.output, "passes");
      else if (ending.status === "failed" && isBlock(ending.error) && !event.retry)
        await this.#returns(attempt, moment, null, "is blocked");
      else if (ending.status === "failed" && event.retry) await this.#throws(attempt, ending.error.message);
    }
  }

  /** Those that a step brings for its child. */
  async agentsOf(name: string): Promise<ReadonlyMap<string, AgentPlan> | undefined> {
    const step = this.#attempt?.asked.get(this.#comparison.redactor.redact(name))?.step;
    return step && (await loaded(step)).agents;
  }

  #start({ today, session, before }: Moment, run: Run): Attempt {
    const attempt: Attempt = { asked: new Map(), fresh: new Set(), told: 0, elapsedMs: 0 };
    const step = (given: Step): Promise<Json | undefined> =>
      new Promise((resolve, reject) => {
        const name = this.#comparison.redactor.redact(given.name);
        attempt.asked.set(name, { step: given, resolve, reject });
        if (!this.#reached.has(name)) attempt.fresh.add(name);
        this.#alarm.ring();
      });
    const port = {
      ...flowArguments(run),
      session,
      scope: before.scope,
      step,
      explain: async () => undefined,
      elapsedMs: () => attempt.elapsedMs,
    };
    void (async () => ({ returns: await expected(today.agent.flow, "a flow")(port) }))()
      .catch((error) => ({ throws: messageOf(error) }))
      .then((end) => {
        attempt.end = end;
        this.#alarm.ring();
      });
    return attempt;
  }

  async #comesTo(attempt: Attempt, stored: string): Promise<Asked | undefined> {
    const name = this.#comparison.redactor.redact(stored);
    await this.#until(() => attempt.asked.has(name) || attempt.end !== undefined);
    const asked = attempt.asked.get(name);
    if (!asked) this.#differs(attempt, `It comes to step "${name}".`);
    this.#reached.add(name);
    attempt.fresh.delete(name);
    return asked;
  }

  async #returns(attempt: Attempt, moment: Moment, output: Json, recorded: Verdict): Promise<void> {
    const comparison = this.#comparison;
    await this.#until(() => attempt.end !== undefined);
    if (!attempt.end || "throws" in attempt.end) return this.#differs(attempt, "It returns.");
    if (moment.hooks.judged) return comparison.skipGuards("the output", moment, "onOutput");
    const passed = await guardFlowOutput(guardingAt(moment), attempt.end.returns);
    comparison.expect("the guards' verdict on the output", recorded, verdictOf(passed));
    if (!passed.block) comparison.decide("the output", output, mapStrings(passed.state, this.#outputFilter.clean));
  }

  async #throws(attempt: Attempt, message: string): Promise<void> {
    await this.#until(() => attempt.end !== undefined);
    if (attempt.end && "throws" in attempt.end) this.#comparison.result.decisions++;
    else this.#differs(attempt, `It throws: ${message}`);
  }

  #differs({ fresh, end }: Attempt, recorded: string): void {
    const [next] = fresh;
    const ended = end && ("throws" in end ? `It throws: ${end.throws}` : "It returns.");
    this.#comparison.expect(
      "what the flow does next",
      recorded,
      ended ?? (next ? `It comes to step "${next}".` : "It waits."),
    );
  }

  async #until(isSo: () => boolean): Promise<void> {
    for (const limit = this.#clock.now() + patienceMs; !isSo() && this.#clock.now() < limit; ) {
      this.#alarm.reset();
      await this.#alarm.wait(limit);
    }
  }
}

const loading = new WeakMap<Step, Promise<void> | undefined>();

async function loaded(step: Step): Promise<Step> {
  if (!loading.has(step)) loading.set(step, step.load?.());
  await loading.get(step);
  return step;
}

/** A sleep's length is left out, since it may be worked out from the clock. */
function shapeOf({
  input,
  effect,
  approval,
  question,
  action,
}: Pick<Step, "input" | "effect" | "approval" | "question" | "action">): object {
  return action?.type === "sleep"
    ? { action: "sleep" }
    : { input, effect, needsApproval: approval !== undefined, question, action };
}
