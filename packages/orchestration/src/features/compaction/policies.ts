import type { Compaction, ContextPolicy, ContextStep, ContextView } from "@agent/contracts";

export type PolicyOptions = { keepRecent?: number; summarize?: "hybrid" | "model" | "rules" };

/** How often `hybrid` has a model tidy what rules have piled up. */
const modelEvery = 4;

export const policies = {
  /** A summary, then the last steps whole. */
  tiered: ({ keepRecent = 4, summarize = "hybrid" }: PolicyOptions): ContextPolicy => ({
    plan(view) {
      if (!isDue(view, keepRecent)) return undefined;
      const method = summarize === "hybrid" ? hybridMethod(view, keepRecent) : summarize;
      return { keepSteps: keepRecent, summarize: method };
    },
  }),

  /** No summary, and as many of the last steps as fill half of the room. */
  sliding: ({ keepRecent = 4 }: PolicyOptions): ContextPolicy => ({
    plan(view) {
      if (!isDue(view, keepRecent)) return undefined;
      let keepSteps = view.steps.length;
      for (let size = view.tokens; keepSteps > keepRecent && size > view.compactAtTokens / 2; keepSteps--) {
        size -= view.steps.at(-keepSteps)?.tokens ?? 0;
      }
      return { keepSteps, summarize: "none" };
    },
  }),

  everything: (): ContextPolicy => ({ plan: () => undefined }),
};

/** Each compaction spoils the prompt cache, so one that would free little is put off while the request still fits. */
function isDue(view: ContextView, keepRecent: number): boolean {
  if (view.pressure !== "none") return true;
  if (view.tokens < view.compactAtTokens) return false;
  return older(view, keepRecent).reduce((sum, { tokens }) => sum + tokens, 0) >= view.compactAtTokens / 4;
}

/** Rules shorten what a person said without understanding it. After an overflow, no large request is safe. */
function hybridMethod(view: ContextView, keepRecent: number): Compaction["summarize"] {
  const isKeyPoint = view.compactions % modelEvery === 0 || older(view, keepRecent).some(({ fromUser }) => fromUser);
  return isKeyPoint && view.pressure !== "overflow" ? "model" : "rules";
}

function older({ steps }: ContextView, keepRecent: number): readonly ContextStep[] {
  return steps.slice(0, Math.max(0, steps.length - keepRecent));
}
