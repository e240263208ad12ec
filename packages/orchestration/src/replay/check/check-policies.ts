import { isRecord, isSameJson, type Limits, messageOf } from "@agent/contracts";
import type { Manifest } from "../../core/agent-plan.ts";
import { ancestorsOf, findCall } from "../../core/lookups.ts";
import type { Run } from "../../core/state.ts";
import { limitsOf, spentBudget } from "../../features/budget/limits.ts";
import { planCompaction } from "../../features/compaction/plan-compaction.ts";
import { stuckInLoop } from "../../features/loops/loops.ts";
import { retryDelay } from "../../features/retries/backoff.ts";
import { isConsolidation } from "../../kinds/consolidation/consolidation.ts";
import type { CheckedEvent } from "./comparison.ts";

/** Checks that the current limits, retry policy and context policy would decide as the recording did at this event. */
export function checkPolicies(checked: CheckedEvent, manifestOf: (run: string) => Manifest | undefined): void {
  const currentLimits = (run: Run): Limits =>
    limitsOf({ ...run, config: run.config && { ...run.config, limits: manifestOf(run.id)?.config.limits ?? {} } });
  checkLimits(checked, currentLimits);
  checkRetry(checked);
  checkCompaction(checked);
}

function checkLimits({ comparison, event, before, run }: CheckedEvent, currentLimits: (run: Run) => Limits): void {
  const subject = `whether the run goes on after step ${run.steps}`;
  if (event.type === "run.stopping" && event.ending.status === "failed" && !event.suspended) {
    const { code, message } = event.ending.error;
    const spent = code === "too_many_corrections" ? "corrections" : /^The .*? limit \((\w+)=/.exec(message)?.[1];
    const [then, now] = [limitsOf(run), currentLimits(run)].map((limits) => limits[spent as keyof Limits] ?? Infinity);
    if (spent && Number(now) > Number(then))
      comparison.expect(subject, message, `It goes on: its limit on ${spent} is ${now}.`);
  }
  const stuck = event.type === "tool.prepared" && stuckInLoop(run, currentLimits(run));
  if (stuck) comparison.expect(subject, "It goes on.", stuck.message);
  if (event.type !== "model.started" && event.type !== "step.reached") return;
  const line = [run, ...ancestorsOf(before, run)];
  const stops = line.flatMap((payer, levels) => {
    const limits = currentLimits(payer);
    if (isSameJson(limits, limitsOf(payer))) return [];
    const isOver = {
      depth: levels > (limits.depth ?? Infinity),
      durationMs: payer.elapsed.ms > (limits.durationMs ?? Infinity),
      steps: levels === 0 && run.steps >= (limits.steps ?? Infinity),
    };
    const name = (["depth", "durationMs", "steps"] as const).find((one) => isOver[one]);
    if (name) return `It stops at the limit of "${payer.agent}" (${name}=${limits[name]}).`;
    return (event.type === "model.started" && spentBudget(before, run, payer, limits)?.message) || [];
  });
  comparison.decide(subject, "It goes on.", stops[0] ?? "It goes on.");
}

function checkRetry({ comparison, event, run, current }: CheckedEvent): void {
  if (event.type !== "model.failed" && event.type !== "tool.failed") return;
  if (event.error.class !== "transient" || run.ending || run.config?.retry.attempts === current.config.retry.attempts)
    return;
  const isModel = event.type === "model.failed";
  const { failed = 0 } = (isModel ? run.model : findCall(run, event.call)?.attempts) ?? {};
  const say = (retries: boolean): string => (retries ? "It is tried again." : "It is given up.");
  comparison.decide(
    `what follows failure ${failed + 1} of ${isModel ? `the model in step ${run.steps + 1}` : event.tool}`,
    say(event.retryAt !== undefined && !(isModel && event.fallback)),
    say(retryDelay(event.error, failed + 1, current.config.retry, event.draw ?? 0) !== undefined),
  );
}

/**
 * Compaction is checked only if the policy is the user's own, or its options or a model's window have changed.
 * Otherwise only Belay's code would be checked, and redaction alone could tip its estimate of the size.
 */
function checkCompaction({ comparison, event, before, run, current, recorded }: CheckedEvent): void {
  const isChoice = /^(model\.started|summary\.started|context\.compacted)$/.test(event.type);
  if (!isChoice || isConsolidation(run) || run.model.running) return;
  const { options } = current.agent.context;
  const windows = ({ models }: { models: readonly { contextWindow?: number }[] }): unknown =>
    models.map((one) => one.contextWindow);
  const isSame = isSameJson([options, windows(current.choice)], [recorded.context, windows(recorded)]);
  if (isSame && !(isRecord(options) && options.policy === "custom")) return;

  const say = (from: number | undefined, byModel = false): string =>
    from === undefined
      ? "Nothing is compacted."
      : `The first ${from} messages are compacted${byModel ? " by a model" : ""}.`;
  let planned: string;
  try {
    const { cut, method } = planCompaction(before, run, current, new Map()) ?? {};
    planned = say(cut?.from, method === "model");
  } catch (error) {
    planned = messageOf(error);
  }
  const then =
    event.type === "summary.started"
      ? say(event.cut.from, true)
      : say(event.type === "context.compacted" ? event.from : undefined);
  comparison.decide(`the history before step ${run.steps + 1}`, then, planned);
}
