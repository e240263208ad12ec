import { type Message, type ModelRequest, messageOf, textOf } from "@agent/contracts";
import type { StoredReply } from "../../core/events.ts";
import { isCorrection } from "../../core/model-calls.ts";
import { expected, runOf } from "../../core/state.ts";
import { filtered, guardReply, type Reply, viewOf } from "../../features/guards/guard-reply.ts";
import { guardRequest } from "../../features/guards/guard-request.ts";
import { heldOf } from "../../features/guards/guards.ts";
import { hasHook } from "../../features/guards/hooks.ts";
import { modelIndex } from "../../features/retries/retries.ts";
import { requestFor } from "../../kinds/agent/request.ts";
import { isConsolidation } from "../../kinds/consolidation/state.ts";
import type { SentRequests } from "../requests.ts";
import {
  type Comparison,
  type CurrentCode,
  guardingAt,
  isBlock,
  type Moment,
  type Verdict,
  verdictOf,
} from "./comparison.ts";

/** One run's attempts at its model. Each is compared when it ends, since middleware's change to it is stored only then. */
export class StepCheck {
  readonly #comparison: Comparison;
  readonly #sent: SentRequests;
  readonly #today: CurrentCode;
  #began: Moment | undefined;

  constructor(comparison: Comparison, sent: SentRequests, today: CurrentCode) {
    this.#comparison = comparison;
    this.#sent = sent;
    this.#today = today;
  }

  async onEvent(moment: Moment): Promise<void> {
    const { event, run } = moment;
    if (event.type === "model.started" && !isConsolidation(run)) {
      this.#began = moment;
      this.#comparison.expect(
        `the model of step ${event.step}`,
        event.model,
        moment.today.config.models[modelIndex(run)]?.name,
      );
    }
    if (event.type === "run.recovered") this.#began = undefined;
    const began = this.#began;
    const hasEnded = event.type === "model.replied" || event.type === "model.failed" || event.type === "guard.held";
    if (!began || !hasEnded) return;
    this.#began = undefined;

    const step = `step ${run.steps + 1}`;
    const held = event.type === "guard.held" ? event.held : undefined;
    const isUnsent = event.type === "model.failed" && event.unsent;
    // Cut short by cancelling, before its hooks had ended.
    if (isUnsent && !isBlock(event.error)) return;
    await this.#request(
      step,
      began,
      moment,
      held?.hook === "beforeModel" ? "asks a person" : isUnsent ? "is blocked" : "passes",
    );
    if (event.type === "model.replied")
      await this.#reply(step, moment, event, isCorrection(event.problem) ? "is corrected" : "passes");
    else if (held?.hook === "afterModel") await this.#reply(step, moment, held.reply, "asks a person");
    else if (event.type === "model.failed" && !isUnsent && isBlock(event.error))
      this.#comparison.skipGuards(`the reply of ${step}`, moment, "afterModel", "onOutput");
  }

  async #request(step: string, began: Moment, moment: Moment, recorded: Verdict): Promise<void> {
    const comparison = this.#comparison;
    const subject = `the request of ${step}`;
    const guarding = guardingAt(moment);
    let request: ModelRequest;
    try {
      request = requestFor(began.after, runOf(began.after, began.run.id), moment.today);
    } catch (error) {
      return void comparison.expect(subject, "it is built", messageOf(error));
    }
    if (moment.hooks.judged && hasHook(guarding, "beforeModel"))
      return comparison.skipGuards(subject, moment, "beforeModel");
    const passed = await guardRequest(guarding, request);
    const isApproved = heldOf(began.run)?.hook === "beforeModel" && recorded === "passes";
    const verdict = verdictOf(isApproved ? { block: passed.block } : passed);
    if (!comparison.expect(`the guards' verdict on ${subject}`, recorded, verdict) || verdict !== "passes") return;
    compareRequests(comparison, step, expected(this.#sent.of(began.run.id), "a request")(), passed.state);
  }

  async #reply(step: string, moment: Moment, stored: StoredReply, recorded: Verdict): Promise<void> {
    const comparison = this.#comparison;
    const { hooks, today } = moment;
    const subject = `the reply of ${step}`;
    if (hooks.altered || hooks.judged)
      return comparison.skipGuards(subject, moment, "afterModel", "onOutput", "beforeModel");
    const reply: Reply = { ...stored, type: "reply", ...(recorded === "is corrected" && { problem: undefined }) };
    const isRedacted = comparison.redactor.hasMarks(stored.content);
    const { output } = today.agent;
    if (output && stored.value !== undefined && !isRedacted) {
      const read = await output.read(textOf(stored.content));
      comparison.decide(
        `the answer of ${step}`,
        stored.value,
        read.ok ? read.value : `refused: ${read.problems.join("; ")}`,
      );
    }
    if (output && stored.problem?.code === "invalid_output" && stored.finish === "stop" && !isRedacted) {
      const read = await output.read(textOf(stored.content));
      comparison.decide(`the answer of ${step}`, "It is refused.", read.ok ? "It is accepted." : "It is refused.");
    }
    if (today.agent.middleware.length === 0 && recorded === "passes") return;
    const messages = (): readonly Message[] => expected(this.#sent.of(moment.run.id), "a request")().messages;
    const passed = await guardReply({ ...guardingAt(moment), messages }, reply, output);
    if (isRedacted && recorded !== "passes") return comparison.skipGuards(subject, moment, "afterModel", "onOutput");
    comparison.decide(`the guards' verdict on ${subject}`, recorded, verdictOf(passed));
    const told = passed.correction && this.#today.outputFilter.clean(passed.correction.message);
    if (told) comparison.expect(`what the model is told of ${subject}`, stored.problem?.message, told);
    comparison.expect(
      `${subject}, after its guards`,
      viewOf(reply),
      viewOf(filtered(passed.state, this.#today.outputFilter)),
    );
  }
}

/** Names the first part that differs. */
function compareRequests(comparison: Comparison, step: string, recorded: ModelRequest, today: ModelRequest): void {
  const parts = ({ messages, tools, settings, output, stop }: ModelRequest): [string, unknown][] => [
    ["the instructions", messages[0]?.role === "system" ? textOf(messages[0].content) : ""],
    ["the tools", tools],
    ["the settings", { ...settings, stop }],
    ["the output schema", output],
  ];
  const [before, now] = [parts(recorded), parts(today)];
  if (!before.every(([name, value], at) => comparison.expect(`${name} of ${step}`, value, now[at]?.[1]))) return;
  const said = ({ messages }: ModelRequest): readonly Message[] =>
    messages.slice(messages[0]?.role === "system" ? 1 : 0);
  const [earlier, later] = [said(recorded), said(today)];
  for (let at = 0; at < Math.max(earlier.length, later.length); at++)
    if (earlier[at] !== later[at] && !comparison.expect(`message ${at + 1} of ${step}`, earlier[at], later[at])) return;
  comparison.result.requests++;
}
