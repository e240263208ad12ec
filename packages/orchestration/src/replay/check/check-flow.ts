import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { type Clock, type Json, mapStrings, messageOf, type PreparedCall } from "@agent/contracts";
import type { AgentPlan, Step } from "../../core/agent-plan.ts";
import { expected } from "../../core/lookups.ts";
import type { Run } from "../../core/state.ts";
import { Alarm } from "../../driver/alarm.ts";
import { hasApproval } from "../../features/approvals/approvals.ts";
import { guardFlowOutput } from "../../features/guards/guard-reply.ts";
import { flowArguments, flowOf, type SettledStep } from "../../kinds/flow/flow.ts";
import { type StepPromise, settleStep } from "../../kinds/flow/live-flow.ts";
import { type CheckedEvent, type Comparison, guardingAt, isBlock, type Verdict, verdictOf } from "./comparison.ts";

type Asked = StepPromise & { step: Step };

/**
 * One call of the flow's current function. `fresh` names the steps that it has asked for and the recording has not yet
 * come to. `delivered` is how many recorded results it has been given.
 */
type Attempt = {
  asked: Map<string, Asked>;
  fresh: Set<string>;
  delivered: number;
  elapsedMs: number;
  end?: { returns: Json } | { throws: string };
};

/** How long to wait for the function to ask for its next step or to return. */
const longestWaitMs = 2_000;

/**
 * Checks a flow by calling its current function and giving it the recorded results in their order. Steps are matched by
 * name, since redaction changes their fingerprints.
 */
export class FlowCheck {
  readonly #comparison: Comparison;

  readonly #clock: Clock;
  readonly #alarm: Alarm;
  readonly #reached = new Set<string>();
  #attempt: Attempt | undefined;

  constructor(comparison: Comparison, clock: Clock) {
    this.#clock = clock;
    this.#alarm = new Alarm(clock);
    this.#comparison = comparison;
  }

  /** Checks one event of the flow. `run` is the run after that event. */
  async onEvent(checked: CheckedEvent, run: Run): Promise<void> {
    const { event } = checked;
    // Resuming tries failed steps again as if they had never failed, so the function is called afresh.
    if (event.type === "run.resumed" && checked.run.phase === "failed") this.#attempt = undefined;
    if (checked.run.ending || this.#comparison.result.difference) return;
    const attempt = this.#attempt ?? this.#start(checked, run);
    this.#attempt = attempt;
    const { settled } = flowOf(run);
    for (; attempt.delivered < settled.length; attempt.delivered++) {
      const { name, result, activeMs } = settled.shared[attempt.delivered] as SettledStep;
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
    else if (event.type === "guard.held") await this.#returns(attempt, checked, event.held.input, "asks a person");
    else if (event.type === "run.stopping" && !event.suspended && !hasApproval(checked.run)) {
      const { ending } = event;
      if (ending.status === "done") await this.#returns(attempt, checked, ending.output, "passes");
      else if (ending.status === "failed" && isBlock(ending.error) && !event.retry)
        await this.#returns(attempt, checked, null, "is blocked");
      else if (ending.status === "failed" && event.retry) await this.#throws(attempt, ending.error.message);
    }
  }

  /** The agents that the step of this name makes available to its child run. */
  async agentsOf(name: string): Promise<ReadonlyMap<string, AgentPlan> | undefined> {
    const step = this.#attempt?.asked.get(this.#comparison.redactor.redact(name))?.step;
    return step && (await loaded(step)).agents;
  }

  #start({ current, session, before }: CheckedEvent, run: Run): Attempt {
    const attempt: Attempt = { asked: new Map(), fresh: new Set(), delivered: 0, elapsedMs: 0 };
    const step = (given: Step): Promise<Json | undefined> =>
      new Promise((resolve, reject) => {
        const name = this.#comparison.redactor.redact(given.name);
        attempt.asked.set(name, { step: given, resolve, reject });
        if (!this.#reached.has(name)) attempt.fresh.add(name);
        this.#alarm.ring();
      });
    const place = { ...flowArguments(run), session, scope: before.scope };
    const port = { ...place, step, explain: async () => undefined, elapsedMs: () => attempt.elapsedMs };
    void (async () => ({ returns: await expected(current.agent.flow, "a flow")(port) }))()
      .catch((error) => ({ throws: messageOf(error) }))
      .then((end) => {
        attempt.end = end;
        this.#alarm.ring();
      });
    return attempt;
  }

  /** Waits for the function to ask for this step, and notes a difference if it does not. */
  async #comesTo(attempt: Attempt, stored: string): Promise<Asked | undefined> {
    const name = this.#comparison.redactor.redact(stored);
    await this.#until(() => attempt.asked.has(name) || attempt.end !== undefined);
    const asked = attempt.asked.get(name);
    if (!asked) this.#differs(attempt, `It comes to step "${name}".`);
    this.#reached.add(name);
    attempt.fresh.delete(name);
    return asked;
  }

  async #returns(attempt: Attempt, checked: CheckedEvent, output: Json, recorded: Verdict): Promise<void> {
    const comparison = this.#comparison;
    await this.#until(() => attempt.end !== undefined);
    if (!attempt.end || "throws" in attempt.end) return this.#differs(attempt, "It returns.");
    if (checked.hooks.judged) return comparison.skipGuards("the output", checked, "onOutput");
    const passed = await guardFlowOutput(guardingAt(checked), attempt.end.returns);
    comparison.expect("the guards' verdict on the output", recorded, verdictOf(passed));
    if (!passed.block)
      comparison.decide("the output", output, mapStrings(passed.state, checked.code.outputFilter.clean));
  }

  async #throws(attempt: Attempt, message: string): Promise<void> {
    await this.#until(() => attempt.end !== undefined);
    if (attempt.end && "throws" in attempt.end) this.#comparison.result.decisions++;
    else this.#differs(attempt, `It throws: ${message}`);
  }

  #differs({ fresh, end }: Attempt, recorded: string): void {
    const [next] = fresh;
    const ended = end && ("throws" in end ? `It throws: ${end.throws}` : "It returns.");
    const current = ended ?? (next ? `It comes to step "${next}".` : "It waits.");
    this.#comparison.expect("what the flow does next", recorded, current);
  }

  async #until(isSo: () => boolean): Promise<void> {
    for (const limit = this.#clock.now() + longestWaitMs; !isSo() && this.#clock.now() < limit; ) {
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

/** What is compared of a step. A sleep's length is left out, since it may be worked out from the clock. */
function shapeOf({ input, effect, approval, question, action }: Step | PreparedCall): object {
  return action?.type === "sleep"
    ? { action: "sleep" }
    : { input, effect, needsApproval: approval !== undefined, question, action };
}
