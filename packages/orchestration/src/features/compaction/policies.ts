import type { Compaction, ContextPolicy, ContextStep, ContextView } from "@agent/contracts";

export type PolicyOptions = {
  /** How many of the latest steps a compaction keeps whole, if they fit. The default is 4. */
  keepRecent?: number;
  /**
   * Who writes the summary under the `tiered` policy: a `model`, or `rules`, which cost nothing. The default, `hybrid`,
   * uses a model for the first and then every fourth summary, and whenever the user's own words are dropped.
   */
  summarize?: "hybrid" | "model" | "rules";
};

/** With `hybrid`, a model writes every fourth summary, to condense the lines that rules have added in between. */
const modelEvery = 4;

/** The built-in context policies, which say when to compact and how much to keep. */
export const policies = {
  /** Replaces older steps by a summary, and keeps the last steps whole. */
  tiered: ({ keepRecent = 4, summarize = "hybrid" }: PolicyOptions): ContextPolicy => ({
    plan(view) {
      if (!isDue(view, keepRecent)) return undefined;
      const method = summarize === "hybrid" ? hybridMethod(view, keepRecent) : summarize;
      return { keepSteps: keepRecent, summarize: method };
    },
  }),

  /** Drops older steps with no summary, and keeps as many of the last steps as fill half of the room. */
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

  /** Never compacts. */
  everything: (): ContextPolicy => ({ plan: () => undefined }),
};

/** Each compaction spoils the prompt cache, so one that would free little is put off while the request still fits. */
function isDue(view: ContextView, keepRecent: number): boolean {
  if (view.pressure !== "none") return true;
  if (view.tokens < view.compactAtTokens) return false;
  return older(view, keepRecent).reduce((sum, { tokens }) => sum + tokens, 0) >= view.compactAtTokens / 4;
}

/**
 * Chooses who writes a `hybrid` summary. A model is preferred when the user's words are dropped, since rules can only
 * shorten them. After an overflow rules are always used, since a request for a summary could overflow too.
 */
function hybridMethod(view: ContextView, keepRecent: number): Compaction["summarize"] {
  const isKeyPoint = view.compactions % modelEvery === 0 || older(view, keepRecent).some(({ fromUser }) => fromUser);
  return isKeyPoint && view.pressure !== "overflow" ? "model" : "rules";
}

function older({ steps }: ContextView, keepRecent: number): readonly ContextStep[] {
  return steps.slice(0, Math.max(0, steps.length - keepRecent));
}
