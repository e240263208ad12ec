import { estimateMessages, type ModelTask, type TaskError } from "@agent/contracts";
import type { Manifest, ModelPlan } from "../../core/agent-plan.ts";
import type { LearntWindow } from "../../core/events.ts";
import type { Run, SessionState } from "../../core/state.ts";
import { requestTokens } from "../budget/budget.ts";
import type { WindowState } from "./compaction.ts";

/** The context window, in tokens, that is assumed for a model whose own is not known. */
const unknownWindow = 32_000;

/**
 * The highest default threshold for compaction. Past this size a step costs much and a model attends badly, however
 * large its window.
 */
const latestThreshold = 100_000;

/**
 * A model's room, in tokens. `window` is what a request may fill, and is a guess unless `isKnown`. `compactAt` is the
 * size at which the history is compacted.
 */
export type Room = { window: number; isKnown: boolean; compactAt: number };

/** What a learnt window is stored under. It includes the configured window, so that changing that one starts afresh. */
export function windowKey({ provider, id, endpoint, contextWindow }: ModelPlan): string {
  return [`${provider}/${id}`, endpoint, contextWindow].filter((part) => part !== undefined).join(" ");
}

/**
 * The model's window as its server has shown it: in this session, or else as `stated` to this process in any session.
 */
function learntOf(model: ModelPlan, { windows }: WindowState, stated: ReadonlyMap<string, number>): number | undefined {
  const key = windowKey(model);
  return windows?.[key] ?? stated.get(key);
}

/** The room in this model's window, after setting some aside for the reply. */
export function roomFor(
  model: ModelPlan,
  state: SessionState,
  manifest: Manifest,
  stated: ReadonlyMap<string, number>,
): Room {
  const [{ compactAtTokens }, { maxOutputTokens = 0 }] = [manifest.agent.context, manifest.settings];
  const known = learntOf(model, state, stated) ?? model.contextWindow;
  // If the window is not known, a threshold that the user has set is taken to fit in it.
  const whole = known ?? Math.max(unknownWindow, (compactAtTokens ?? 0) * 1.5);
  const window = whole - Math.min(maxOutputTokens, whole / 2);
  const compactAt = Math.min(compactAtTokens ?? latestThreshold, window * (compactAtTokens === undefined ? 0.75 : 0.9));
  return { window, isKnown: known !== undefined, compactAt: Math.floor(compactAt) };
}

/**
 * The window to assume after an overflow. It is the one that the vendor `stated`, unless that was already assumed, and
 * otherwise a little under the size of the `refused` request.
 */
function windowAfter(before: number | undefined, stated: number | undefined, refused: number): number {
  if (stated !== undefined && stated !== before) return stated;
  return Math.max(1_000, Math.floor(Math.min(before ?? Infinity, refused * 0.9)));
}

/** The window that a refused request has shown. Undefined if the next request would be no smaller for it. */
export function learntWindow(
  state: SessionState,
  run: Run,
  { model, task, error }: { model: ModelPlan; task: ModelTask; error: TaskError },
  stated: ReadonlyMap<string, number>,
): LearntWindow | undefined {
  const before = learntOf(model, state, stated) ?? model.contextWindow;
  // A consolidation does not send its history, and sizes each request by the window alone.
  const sendsHistory = run.kind.type === "agent";
  const refused = sendsHistory ? requestTokens(state, run) : estimateMessages(task.input.messages);
  const window = windowAfter(before, error.contextWindow, refused);
  return sendsHistory || window < (before ?? Infinity) ? { model: windowKey(model), window } : undefined;
}

/** The window that a reply has stated. Undefined if there is none, or if the session already knows it. */
export function statedWindow(
  { windows }: WindowState,
  model: ModelPlan,
  window: number | undefined,
): LearntWindow | undefined {
  const key = windowKey(model);
  return window === undefined || window === windows?.[key] ? undefined : { model: key, window };
}
