import type { Json, RunEvent } from "@agent/contracts";
import { iso } from "../core/time.ts";
import { type JournalEvent, ruleFor } from "../machine/features.ts";

/** Returns a function that turns one run's stored events, given in order, into its public ones. */
export function publicEvents(): (event: JournalEvent, seq: number) => RunEvent | undefined {
  const inputs = new Map<string, Json>();
  const handed = new Set<string>();
  return (event, seq) => {
    // To a reader, a run that goes on under the agent that it was handed to has not been resumed.
    if (event.type === "run.handed") handed.add(event.run);
    if (event.type === "run.continued" && handed.delete(event.run)) return undefined;
    if (event.type === "tool.prepared" || event.type === "step.reached") inputs.set(event.call, event.prepared.input);
    if (event.type === "tool.finished") inputs.delete(event.call);
    const body = ruleFor(event.type)?.toPublic?.(event, (call) => inputs.get(call));
    return (
      body && ({ type: body.type, id: String(seq), at: iso(event.at), runId: event.run, data: body.data } as RunEvent)
    );
  };
}
