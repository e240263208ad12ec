import { isBelayError, type ModelTask, messageOf, type Store, type TaskError } from "@agent/contracts";
import type { AgentPlan } from "../core/agent-plan.ts";
import { cancelledError } from "../core/errors.ts";
import type { Run, SessionState } from "../core/state.ts";
import type { CheckTask } from "../core/tasks.ts";
import { BytesInFlight } from "../features/attachments/in-flight.ts";
import { sizeOf, withAllBytes } from "../features/attachments/load.ts";
import { attachmentsIn, isReference } from "../features/attachments/references.ts";
import { changeOf, withChange } from "../features/guards/guard-model.ts";
import type { Guarded } from "../features/guards/guarded.ts";
import { builtRequest } from "../kinds/agent/prompt-builder.ts";

// A task that holds references to attachments gets their bytes just before it is carried out, and only for that long.

/** One for the process, as the heap is. Hooks and a user's model may copy the bytes a few times, hence only a quarter. */
const inFlight = new BytesInFlight(() => process.getBuiltinModule("node:v8").getHeapStatistics().heap_size_limit / 4);

type Place = { store: Store; run: Run; agent: AgentPlan; state: SessionState; signal: AbortSignal };

/** Gives `perform` the task with the bytes of its attachments, once there is memory for them. Never rejects. */
export function withAttachments<Task extends ModelTask | CheckTask>(
  task: Task,
  place: Place,
  perform: (task: Task) => Promise<Guarded>,
): Promise<Guarded> {
  const references = attachmentsIn(task.kind === "model" ? task.input.messages : task.input).filter(isReference);
  if (references.length === 0) return perform(task);
  const { store, run, agent, state, signal } = place;
  const { scope } = state;

  const loadAndPerform = async (): Promise<Guarded> => {
    const loaded: Task = { ...task, input: await withAllBytes(store, { ...task.contextRef, scope }, task.input) };
    signal.throwIfAborted();
    if (loaded.kind !== "model" || !agent.prompt) return perform(loaded);
    // The prompt builder could not be called when the task was planned, since it must see the bytes too.
    const built = builtRequest(loaded.input, agent, run, scope);
    const done = await perform({ ...loaded, input: built });
    return { ...done, change: changeOf(loaded.input, done.change ? withChange(built, done.change) : built) };
  };
  return inFlight.holding(sizeOf(references), scope, signal, loadAndPerform).catch((cause): Guarded => {
    const base = { taskId: task.id, usage: { durationMs: 0, costUsd: 0 } };
    if (signal.aborted) return { result: { ...base, status: "cancelled", error: cancelledError }, unsent: true };
    return { result: { ...base, status: "failure", error: errorOf(cause) }, unsent: true };
  });
}

function errorOf(cause: unknown): TaskError {
  if (isBelayError(cause) && cause.code === "prompt_failed")
    return { class: "fatal", code: cause.code, message: cause.message };
  const message = `An attachment could not be read from the store: ${messageOf(cause)}`;
  return { class: "transient", code: isBelayError(cause) ? cause.code : "store_unreachable", message };
}
