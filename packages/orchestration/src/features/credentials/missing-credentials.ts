import { lacksCredential, type RunError } from "@agent/contracts";
import { failing } from "../../core/command.ts";
import type { NewEvent } from "../../core/events.ts";
import { findRun } from "../../core/lookups.ts";
import { isGoingOn } from "../../core/phases.ts";
import type { Run, SessionState } from "../../core/state.ts";
import type { Finished } from "../../core/tasks.ts";

// Work that lacks a credential fails its run, so that it can be resumed once the credential is there.

/**
 * The events that fail a run. For a missing credential it is the top-level run that fails, which suspends its children.
 * If only a child failed, its parent's model would be told, and would go on without the child's work.
 */
export function failingWith(state: SessionState, run: Run, error: RunError): NewEvent[] {
  return failing((lacksCredential(error) && findRun(state, run.parent?.root)) || run, error);
}

/** The events for a task's result: the `usual` ones, unless the task lacked a credential. */
export function orMissingCredential<Event extends { type: string }>(
  state: SessionState,
  run: Run,
  { task, result }: Finished,
  usual: () => Event[],
): (Event | NewEvent)[] {
  if (result.status === "success" || !lacksCredential(result.error) || !isGoingOn(run)) return usual();
  const { error, usage } = result;
  const failure = failingWith(state, run, error);
  // Even a summary or a look-up of memories, which the run does without after any other failure, is asked for again.
  if (task.kind === "model") return [{ type: "model.failed", run: run.id, error, usage }, ...failure];
  if (task.kind !== "tool") return failure;
  // A `reconcile` that fails leaves the question to a person.
  if (task.action === "reconcile") return usual();
  const ofCall = usual().filter(({ type }) => type !== "run.stopping");
  return ofCall.length === 0 ? [] : [...ofCall, ...failure];
}
