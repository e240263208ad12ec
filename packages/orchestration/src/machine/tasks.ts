import { isBelayError, type ModelRequest, type ModelTask, type ToolTask } from "@agent/contracts";
import { type AgentPlan, type Manifest, type ModelPlan, pricedModel } from "../core/agent-plan.ts";
import type { CallWork, ModelWork, Work } from "../core/command.ts";
import { readyToSend } from "../core/conversation.ts";
import type { Environment } from "../core/feature.ts";
import { expected, isFlow, preparedOf } from "../core/lookups.ts";
import type { Run, SessionState } from "../core/state.ts";
import { prepareTimeoutMs, type Task, type TaskPlace, taskBase } from "../core/tasks.ts";
import { artifactReader } from "../features/artifacts/artifacts.ts";
import { forAttachmentBudget } from "../features/attachments/budget.ts";
import { attachmentsIn, isReference } from "../features/attachments/references.ts";
import { admissionTask } from "../features/children/children.ts";
import { type CompactedEvent, compact } from "../features/compaction/compact.ts";
import { type PlannedCompaction, planCompaction } from "../features/compaction/plan-compaction.ts";
import { roomFor } from "../features/compaction/window.ts";
import { recallTask } from "../features/recall/recall.ts";
import { afterCompactionFailed, beforeFirstRequest } from "../features/refusals/before-request.ts";
import type { RefusalEvent } from "../features/refusals/refusals.ts";
import { modelIndex } from "../features/retries/retries.ts";
import { unknownOf } from "../features/unknown-outcomes/state.ts";
import { hasUntrusted } from "../features/untrusted/untrusted.ts";
import { standardRequest } from "../kinds/agent/agent.ts";
import { builtRequest } from "../kinds/agent/prompt-builder.ts";
import { consolidationPass, consolidationTask, isConsolidation } from "../kinds/consolidation/consolidation.ts";
import type { AnyEvent } from "./features.ts";

// The task for each kind of work.

const modelTimeoutMs = 600_000;

export function modelTask(work: ModelWork, place: TaskPlace, model: ModelPlan, input: ModelRequest): ModelTask {
  const purpose = work.kind === "summary" ? "summary" : isConsolidation(work.run) && "memory";
  const base = taskBase(work, place, model.timeoutMs ?? modelTimeoutMs);
  const owner = { scope: place.state.scope, user: work.run.user && structuredClone(work.run.user) };
  return { kind: "model", model: model.key, input, ...owner, ...(purpose && { purpose }), ...base };
}

/** The task for any work but a model call. */
export function taskFor(work: Exclude<Work, ModelWork>, place: TaskPlace, agent: AgentPlan): Task {
  const { run } = work;
  switch (work.kind) {
    case "check":
      return { kind: "check", input: expected(run.input, "an input"), ...taskBase(work, place, 0) };
    case "delegate":
      return admissionTask(work, place);
    case "recall":
    case "save":
      return isConsolidation(run) ? consolidationTask(work, run, place) : recallTask(work, place, agent);
    case "prepare":
    case "execute":
    case "reconcile":
      return toolTask(work, place);
  }
}

export function toolTask(work: CallWork, place: TaskPlace): ToolTask {
  const { kind: action, run, call } = work;
  const { state } = place;
  // An artifact may be the rest of an untrusted result.
  const isUntrusted = call.prepared?.untrusted || (call.tool === artifactReader && !isFlow(run) && hasUntrusted(state));
  const input = {
    callId: call.id,
    tool: call.tool,
    arguments: argumentsFor(work, state),
    idempotencyKey: call.idempotencyKey,
    fingerprint: action === "execute" ? preparedOf(call).fingerprint : undefined,
    scope: state.scope,
    tools: run.tools,
    user: run.user && structuredClone(run.user),
    data: run.data === undefined ? undefined : structuredClone(run.data),
    ...(isUntrusted && action !== "prepare" && { untrusted: true as const }),
  };
  const base = taskBase(work, place, action === "prepare" ? prepareTimeoutMs : preparedOf(call).timeoutMs);
  return { kind: "tool", action, input, ...(isFlow(run) && { purpose: "flow" }), ...base };
}

function argumentsFor({ kind, call }: CallWork, state: SessionState): string {
  // A repeated call can have other arguments than the attempt that was made, which is what `reconcile` is asked about.
  if (kind === "reconcile") return JSON.stringify(unknownOf(state, call).input);
  // Middleware is given the arguments as the model asked for them, so that it never changes its own work.
  const asked = kind === "prepare" ? call.prepared?.asked : undefined;
  return asked === undefined ? call.arguments : JSON.stringify(asked);
}

/**
 * A model call that is due. `start` gives the event that begins it, and its request unless that is the standard one.
 */
export type PlannedCall = {
  work: ModelWork;
  model: ModelPlan;
  start(): { event: AnyEvent; request?: ModelRequest };
};

/**
 * What the run's next step begins with: its own model call, a call for a summary, a compaction that needs no model,
 * or a request with less in it. `state` has the run's conversation in it. Throws a `BelayError` if the run cannot go
 * on, and so may `start`.
 */
export function planRequest(
  state: SessionState,
  run: Run,
  manifest: Manifest,
  windows: ReadonlyMap<string, number>,
  env: Environment,
): PlannedCall | CompactedEvent | RefusalEvent {
  const model = expected(manifest.choice.models[modelIndex(run)], "a model");
  const window = (): number => roomFor(model, state, manifest, windows).window;
  const planned = isConsolidation(run)
    ? undefined
    : (forAttachmentBudget(state, run, manifest.agent.context.maxAttachmentBytes) ??
      beforeFirstRequest(state, run, window) ??
      planRoom(state, run, manifest, windows));
  if (planned && "type" in planned) return planned;
  if (planned?.method === "model") {
    const { model, request, tokens, cut } = planned;
    const event = { type: "summary.started", run: run.id, model: pricedModel(model).name, tokens, cut } as const;
    return { work: { kind: "summary", run }, model, start: () => ({ event, request }) };
  }
  if (planned) return compact(state, run, planned.cut, planned, (text) => env.artifact(text));

  const place = { run: run.id, step: run.steps + 1, attempt: run.model.started + 1, model: pricedModel(model).name };
  const event = { type: "model.started", ...place } as const;
  const start: PlannedCall["start"] = () => {
    if (!isConsolidation(run)) return { event, request: manifest.agent.prompt && ownRequest(state, run, manifest) };
    const { request, readsTo } = consolidationPass(state, run, manifest.agent.memory?.facts ?? {}, window());
    return { event: { ...event, readsTo }, request };
  };
  return { work: { kind: "model", run }, model, start };
}

/**
 * What the agent's prompt builder makes of the request. Undefined if the builder must wait for the bytes of attachments,
 * which are loaded only when the task is carried out.
 */
function ownRequest(state: SessionState, run: Run, manifest: Manifest): ModelRequest | undefined {
  const standard = standardRequest(readyToSend(state, run), run, manifest);
  if (attachmentsIn(standard.messages).some(isReference)) return undefined;
  return builtRequest(standard, manifest.agent, run, state.scope);
}

/** The compaction that is due, if any. If none can end an overflow, pieces of the history may be left out instead. */
function planRoom(
  state: SessionState,
  run: Run,
  manifest: Manifest,
  windows: ReadonlyMap<string, number>,
): PlannedCompaction | RefusalEvent | undefined {
  try {
    return planCompaction(state, run, manifest, windows);
  } catch (error) {
    const reduced =
      isBelayError(error) && error.code === "context_overflow" && afterCompactionFailed(state, run, error);
    if (reduced) return reduced;
    throw error;
  }
}
