import type { ModelRequest } from "@agent/contracts";
import { type Manifest, type ModelPlan, pricedModel } from "../core/agent-plan.ts";
import type { ModelWork } from "../core/command.ts";
import { readyToSend } from "../core/conversation.ts";
import type { Environment } from "../core/feature.ts";
import { expected, type Run, type SessionState } from "../core/state.ts";
import { type CompactedEvent, compact } from "../features/compaction/compact.ts";
import { planCompaction } from "../features/compaction/plan-compaction.ts";
import { roomFor } from "../features/compaction/window.ts";
import { modelIndex } from "../features/retries/retries.ts";
import { requestFor } from "../kinds/agent/request.ts";
import { consolidationPass } from "../kinds/consolidation/pass.ts";
import { isConsolidation } from "../kinds/consolidation/state.ts";
import type { AnyEvent } from "./features.ts";

/** A model call that is due. `start` gives the event that begins it, and its request unless that is the standard one. */
export type PlannedCall = {
  work: ModelWork;
  model: ModelPlan;
  start(): { event: AnyEvent; request?: ModelRequest };
};

/**
 * What the run's next step begins with: its own model call, a call for a summary, or a compaction that needs no model.
 * `state` has the run's conversation in it. Throws a `BelayError` if the run cannot go on, and so may `start`.
 */
export function planRequest(
  state: SessionState,
  run: Run,
  manifest: Manifest,
  windows: ReadonlyMap<string, number>,
  env: Environment,
): PlannedCall | CompactedEvent {
  const planned = isConsolidation(run) ? undefined : planCompaction(state, run, manifest, windows);
  if (planned?.method === "model") {
    const { model, request, tokens, cut } = planned;
    const event = { type: "summary.started", run: run.id, model: pricedModel(model).name, tokens, cut } as const;
    return { work: { kind: "summary", run }, model, start: () => ({ event, request }) };
  }
  if (planned) return compact(state, run, planned.cut, planned, (text) => env.artifact(text));

  const model = expected(manifest.choice.models[modelIndex(run)], "a model");
  const place = { run: run.id, step: run.steps + 1, attempt: run.model.started + 1, model: pricedModel(model).name };
  const event = { type: "model.started", ...place } as const;
  const start: PlannedCall["start"] = () => {
    if (!isConsolidation(run))
      return { event, request: manifest.agent.prompt && requestFor(readyToSend(state, run), run, manifest) };
    const { window } = roomFor(model, state, manifest, windows);
    const { request, readsTo } = consolidationPass(state, run, manifest.agent.memory?.facts ?? {}, window);
    return { event: { ...event, readsTo }, request };
  };
  return { work: { kind: "model", run }, model, start };
}
