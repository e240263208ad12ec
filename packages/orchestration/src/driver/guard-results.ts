import { textOf } from "@agent/contracts";
import type { Guarded } from "../guards/guarded.ts";
import type { Draft } from "../journal/draft.ts";
import type { NewEvent } from "../journal/events.ts";
import { isGoingOn } from "../machine/apply-doubts.ts";
import type { Call, Run } from "../machine/state.ts";
import { type Finished, stop } from "./finished.ts";

export function afterCheck(run: Run, { result, asks, replacement }: Finished): NewEvent[] {
  if (!isGoingOn(run)) return [];
  if (result.status !== "success") return stop(run, result.error);
  if (asks?.hook === "onInput") return [{ type: "guard.held", run: run.id, held: asks }];
  return [{ type: "input.checked", run: run.id, input: replacement }];
}

/** `usual` are the events for the stand-in that says that the result was withheld. */
export function afterWithholding(
  draft: Draft,
  run: Run,
  call: Call,
  { result, withheld }: Required<Pick<Guarded, "result" | "withheld">>,
  usual: NewEvent[],
): NewEvent[] {
  const about = { run: run.id, call: call.id, tool: call.tool };
  const { block } = withheld;
  if (!block) {
    if (result.status !== "success" || !isGoingOn(run)) return usual;
    const message = `${withheld.asks} The call has run. Approve to show the model its result.`;
    return [{ type: "tool.held", ...about, result: withheld.result, message, durationMs: result.usage.durationMs }];
  }
  // A read is made again on resuming. Anything else has happened, and its result is kept where only people can ask for it.
  if (call.prepared?.effect === "read")
    return [{ type: "tool.failed", ...about, error: { class: "fatal", ...block } }, ...stop(run, block)];
  const kept = `The call has run, and its result is the artifact ${draft.artifact(textOf(withheld.result.content))}.`;
  const hasStopped = usual.some(({ type }) => type === "run.stopping");
  return hasStopped ? usual : [...usual, ...stop(run, { ...block, message: `${block.message} ${kept}` })];
}
