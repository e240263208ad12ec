import type { Json } from "@agent/contracts";
import type { Conversation, Run } from "../../core/state.ts";

export type ConsolidationKind = Readonly<{
  type: "consolidation";
  /** How many characters of the transcript the finished passes have read, and the memories that they stored. */
  read: number;
  stored: readonly Json[];
  /** The current pass, filled in as it goes: the memories that bear on it, where it ends, and what the model found. */
  known?: string;
  readsTo?: number;
  facts?: Json;
}>;

export type ConsolidationRun = Run & { kind: ConsolidationKind };

/** `distilled` is how many of the history's messages have been turned into memories. */
export type DistilledConversation = Conversation & { distilled?: number };

/** A pass has finished, and there is more to read. */
export type ConsolidationEvents = { "memory.saved": { memories: Json[] } };

export function isConsolidation(run: Run): run is ConsolidationRun {
  return run.kind.type === "consolidation";
}

export function distilledIn({ distilled = 0 }: DistilledConversation): number {
  return distilled;
}
