import { type Message, type ModelRequest, messageOf, textOf } from "@agent/contracts";
import type { StoredReply } from "../../core/events.ts";
import { expected, runOf } from "../../core/lookups.ts";
import { isCorrection } from "../../core/model-calls.ts";
import { guardRequest } from "../../features/guards/guard-model.ts";
import { filtered, guardReply, type Reply, viewOf } from "../../features/guards/guard-reply.ts";
import { heldOf } from "../../features/guards/guards.ts";
import { hasHook } from "../../features/guards/hooks.ts";
import { modelIndex } from "../../features/retries/retries.ts";
import { standardRequest } from "../../kinds/agent/agent.ts";
import { builtRequest } from "../../kinds/agent/prompt-builder.ts";
import { isConsolidation } from "../../kinds/consolidation/consolidation.ts";
import { type CheckedEvent, type Comparison, guardingAt, isBlock, type Verdict, verdictOf } from "./comparison.ts";

/**
 * Returns the function that checks one run's attempts at its model. Each attempt is compared when it ends, since
 * middleware's change to its request is stored only then.
 */
export function stepChecker(): (checked: CheckedEvent) => Promise<void> {
  let began: CheckedEvent | undefined;
  return async (checked) => {
    const { comparison, event, run, current } = checked;
    if (event.type === "model.started" && !isConsolidation(run)) {
      began = checked;
      comparison.expect(`the model of step ${event.step}`, event.model, current.config.models[modelIndex(run)]?.name);
    }
    if (event.type === "run.recovered") began = undefined;
    const hasEnded = event.type === "model.replied" || event.type === "model.failed" || event.type === "guard.held";
    if (!began || !hasEnded) return;
    await checkAttempt(checked, began);
    began = undefined;
  };
}

/** `checked` is the event that ends the attempt, and `began` the one that started it. */
async function checkAttempt(checked: CheckedEvent, began: CheckedEvent): Promise<void> {
  const { comparison, event, run } = checked;
  const step = `step ${run.steps + 1}`;
  const held = event.type === "guard.held" ? event.held : undefined;
  const isUnsent = event.type === "model.failed" && event.unsent;
  // The run was cancelled before the request's hooks had ended, so there is no verdict to compare.
  if (isUnsent && !isBlock(event.error)) return;
  const recorded = held?.hook === "beforeModel" ? "asks a person" : isUnsent ? "is blocked" : "passes";
  await checkRequest(began, checked, recorded);
  if (event.type === "model.replied")
    await checkReply(step, checked, event, isCorrection(event.problem) ? "is corrected" : "passes");
  else if (held?.hook === "afterModel") await checkReply(step, checked, held.reply, "asks a person");
  else if (event.type === "model.failed" && !isUnsent && isBlock(event.error))
    comparison.skipGuards(`the reply of ${step}`, checked, "afterModel", "onOutput");
}

async function checkRequest(began: CheckedEvent, checked: CheckedEvent, recorded: Verdict): Promise<void> {
  const { comparison, sent, run } = checked;
  const step = `step ${run.steps + 1}`;
  const subject = `the request of ${step}`;
  const guarding = guardingAt(checked);
  let request: ModelRequest;
  try {
    const [state, started] = [began.after, runOf(began.after, began.run.id)];
    const { current } = checked;
    request = builtRequest(standardRequest(state, started, current), current.agent, started, state.scope);
  } catch (error) {
    return void comparison.expect(subject, "it is built", messageOf(error));
  }
  if (checked.hooks.judged && hasHook(guarding, "beforeModel"))
    return comparison.skipGuards(subject, checked, "beforeModel");
  const passed = await guardRequest(guarding, request);
  const isApproved = heldOf(began.run)?.hook === "beforeModel" && recorded === "passes";
  const verdict = verdictOf(isApproved ? { block: passed.block } : passed);
  if (!comparison.expect(`the guards' verdict on ${subject}`, recorded, verdict) || verdict !== "passes") return;
  compareRequests(comparison, step, expected(sent.of(began.run.id), "a request")(), passed.state);
}

async function checkReply(step: string, checked: CheckedEvent, stored: StoredReply, recorded: Verdict): Promise<void> {
  const { comparison, sent, code, hooks, current } = checked;
  const subject = `the reply of ${step}`;
  if (hooks.altered || hooks.judged)
    return comparison.skipGuards(subject, checked, "afterModel", "onOutput", "beforeModel");
  const reply: Reply = { ...stored, type: "reply", ...(recorded === "is corrected" && { problem: undefined }) };
  const isRedacted = comparison.redactor.hasMarks(stored.content);
  const { output } = current.agent;
  if (output && stored.value !== undefined && !isRedacted) {
    const read = await output.read(textOf(stored.content));
    const value = read.ok ? read.value : `refused: ${read.problems.join("; ")}`;
    comparison.decide(`the answer of ${step}`, stored.value, value);
  }
  if (output && stored.problem?.code === "invalid_output" && stored.finish === "stop" && !isRedacted) {
    const read = await output.read(textOf(stored.content));
    comparison.decide(`the answer of ${step}`, "It is refused.", read.ok ? "It is accepted." : "It is refused.");
  }
  if (current.agent.middleware.length === 0 && recorded === "passes") return;
  const messages = (): readonly Message[] => expected(sent.of(checked.run.id), "a request")().messages;
  const passed = await guardReply({ ...guardingAt(checked), messages }, reply, output);
  if (isRedacted && recorded !== "passes") return comparison.skipGuards(subject, checked, "afterModel", "onOutput");
  comparison.decide(`the guards' verdict on ${subject}`, recorded, verdictOf(passed));
  const told = passed.correction && code.outputFilter.clean(passed.correction.message);
  if (told) comparison.expect(`what the model is told of ${subject}`, stored.problem?.message, told);
  comparison.expect(`${subject}, after its guards`, viewOf(reply), viewOf(filtered(passed.state, code.outputFilter)));
}

/** Compares two requests part by part, so that a difference names the first part that differs. */
function compareRequests(comparison: Comparison, step: string, recorded: ModelRequest, current: ModelRequest): void {
  const parts = ({ messages, tools, settings, output, stop }: ModelRequest): [string, unknown][] => [
    ["the instructions", messages[0]?.role === "system" ? textOf(messages[0].content) : ""],
    ["the tools", tools],
    ["the settings", { ...settings, stop }],
    ["the output schema", output],
  ];
  const [before, now] = [parts(recorded), parts(current)];
  if (!before.every(([name, value], at) => comparison.expect(`${name} of ${step}`, value, now[at]?.[1]))) return;
  const said = ({ messages }: ModelRequest): readonly Message[] =>
    messages.slice(messages[0]?.role === "system" ? 1 : 0);
  const [earlier, later] = [said(recorded), said(current)];
  for (let at = 0; at < Math.max(earlier.length, later.length); at++)
    if (earlier[at] !== later[at] && !comparison.expect(`message ${at + 1} of ${step}`, earlier[at], later[at])) return;
  comparison.result.requests++;
}
