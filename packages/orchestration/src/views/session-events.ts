import type { SessionEvent } from "@agent/contracts";
import { iso } from "../core/time.ts";
import type { JournalEvent } from "../machine/features.ts";
import { publicEvents } from "./public-events.ts";

/**
 * Returns a function that turns a session's stored events, given in order, into its public ones. Consolidations are left
 * out, since they are no part of the conversation.
 */
export function sessionEvents(): (event: JournalEvent, seq: number) => SessionEvent | undefined {
  const project = publicEvents();
  const parents = new Map<string, string>();
  const consolidations = new Set<string>();
  return (event, seq): SessionEvent | undefined => {
    const stamp = { id: String(seq), at: iso(event.at) };
    if (event.type === "session.cleared") return { type: event.type, ...stamp, data: {} };
    if (event.type === "session.rewound") return { type: event.type, ...stamp, data: { runs: [...event.runs] } };
    if (event.type === "child.queued") parents.set(event.run, event.parent);
    if (event.type === "run.queued" && event.consolidates) consolidations.add(event.run);
    const shown = consolidations.has(event.run) ? undefined : project(event, seq);
    if (shown && parents.has(event.run)) shown.parentRunId = parents.get(event.run);
    return shown;
  };
}
