import { estimateMessages, type ModelTask, type TaskError } from "@agent/contracts";
import type { Manifest, ModelPlan } from "../../core/agent-plan.ts";
import type { Run, SessionState } from "../../core/state.ts";
import { requestTokens } from "../budget/budget.ts";
import type { WindowState } from "./compaction.ts";

const unknownWindow = 32_000;

/** Past this, a step costs much and a model attends badly, however large its window. */
const latestThreshold = 100_000;

/** `window` is what the input may fill. Unless `isKnown`, it is a guess. */
export type Room = { window: number; isKnown: boolean; compactAt: number };

/** What a learnt window is stored under. It includes the configured window, so that changing that one starts afresh. */
export function windowKey({ provider, id, endpoint, contextWindow }: ModelPlan): string {
  return [`${provider}/${id}`, endpoint, contextWindow].filter((part) => part !== undefined).join(" ");
}

/** The model's window as an overflow has shown it: in this session, or else as `stated` to this process in any session. */
function learntOf(model: ModelPlan, { windows }: WindowState, stated: ReadonlyMap<string, number>): number | undefined {
  const key = windowKey(model);
  return windows?.[key] ?? stated.get(key);
}

export function roomFor(
  model: ModelPlan,
  state: SessionState,
  manifest: Manifest,
  stated: ReadonlyMap<string, number>,
): Room {
  const [{ compactAtTokens }, { maxOutputTokens = 0 }] = [manifest.agent.context, manifest.settings];
  const known = learntOf(model, state, stated) ?? model.contextWindow;
  // Whoever sets a threshold has said that the window is large enough for it.
  const whole = known ?? Math.max(unknownWindow, (compactAtTokens ?? 0) * 1.5);
  const window = whole - Math.min(maxOutputTokens, whole / 2);
  const compactAt = Math.min(compactAtTokens ?? latestThreshold, window * (compactAtTokens === undefined ? 0.75 : 0.9));
  return { window, isKnown: known !== undefined, compactAt: Math.floor(compactAt) };
}

/** After an overflow: the window that the vendor states if that is news, or else a little under the refused request. */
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
): { model: string; window: number } | undefined {
  const before = learntOf(model, state, stated) ?? model.contextWindow;
  // A consolidation does not send its history, and sizes each request by the window alone.
  const sendsHistory = run.kind.type === "agent";
  const refused = sendsHistory ? requestTokens(state, run) : estimateMessages(task.input.messages);
  const window = windowAfter(before, error.contextWindow, refused);
  return sendsHistory || window < (before ?? Infinity) ? { model: windowKey(model), window } : undefined;
}
