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
export const transitions: Record<Phase, readonly Phase[]> = {
  initializing: ["thinking", "awaiting_answer", "finalizing"],
  thinking: ["awaiting_tools", "awaiting_answer", "finalizing"],
  awaiting_tools: ["tools_done", "awaiting_answer", "finalizing"],
  tools_done: ["thinking", "finalizing"],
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
