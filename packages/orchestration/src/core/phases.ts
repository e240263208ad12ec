export type Phase =
  | "initializing"
  | "thinking"
  | "awaiting_tools"
  | "tools_done"
  | "awaiting_answer"
  | "finalizing"
  | "done"
  | "failed"
  | "cancelled";

/** Every change of phase that a run can make. */
const transitions: Record<Phase, readonly Phase[]> = {
  // A flow has no model: it awaits its steps from its start, or from the handoff to it.
  initializing: ["thinking", "awaiting_tools", "awaiting_answer", "finalizing"],
  thinking: ["awaiting_tools", "awaiting_answer", "finalizing"],
  awaiting_tools: ["tools_done", "awaiting_answer", "finalizing"],
  tools_done: ["thinking", "awaiting_tools", "finalizing"],
  awaiting_answer: ["initializing", "thinking", "awaiting_tools", "tools_done", "finalizing"],
  finalizing: ["done", "failed", "cancelled"],
  // A resumed run goes back to where it was.
  failed: ["initializing", "thinking", "awaiting_tools", "tools_done"],
  done: [],
  cancelled: [],
};

export function assertTransition(from: Phase, to: Phase): void {
  if (from !== to && !transitions[from].includes(to)) throw new Error(`A run cannot go from ${from} to ${to}.`);
}

export function hasEnded(phase: Phase): boolean {
  return phase === "done" || phase === "failed" || phase === "cancelled";
}

export function wantsTurn({ phase }: { phase: Phase }): boolean {
  return !hasEnded(phase) && phase !== "awaiting_answer";
}

/** Whether the run has neither ended nor begun to stop. A paused run is still going on. */
export function isGoingOn({ phase }: { phase: Phase }): boolean {
  return phase !== "finalizing" && !hasEnded(phase);
}
