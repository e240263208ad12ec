import { type Advice, type Improver, type Json, outputText } from "@agent/contracts";
import { type Check, runChecks, type Work, workIn } from "./checks.ts";
import type { PatternContext } from "./context.ts";

/** How reflection is to run. The fields mean what the options of the public `reflect` do. */
type Reflection = {
  agent: string;
  checks: readonly Check[];
  maxRounds: number;
  timeBudgetMs?: number;
  improver: Improver;
  repeatable: readonly string[];
};

/** The default improver, which calls no model. */
export const plainAdvice: Improver = ({ problems }) =>
  (problems.length > 0 ? problems : ["It did not pass the checks."]).map((problem) => ({
    problem,
    instruction: "Fix this, and keep what is right.",
  }));

/**
 * Runs the agent, checks its output, and runs it again with advice, until a round passes. If the rounds or the time run
 * out, two rounds in a row bring no gain, or a later round fails, the output with the best score is the answer.
 */
export async function runReflection(ctx: PatternContext, reflection: Reflection): Promise<Json | undefined> {
  const { agent, checks, maxRounds, timeBudgetMs = Infinity, improver, repeatable } = reflection;
  let best: { output: Json; score: number } | undefined;
  let note: string | undefined;
  for (let round = 1, withoutGain = 0; ; round++) {
    const left = timeBudgetMs - ctx.elapsedMs();
    // The first round has no time limit, since without it there would be no answer.
    const limits = best && Number.isFinite(left) ? { durationMs: Math.max(1, left) } : undefined;
    const output = await ctx
      .round(`round ${round}`, agent, { note, limits, repeatable })
      .catch((error) => (best ? undefined : Promise.reject(error)));
    if (output === undefined) return best?.output;

    const attempt = { input: ctx.input, output };
    const work = async (): Promise<Work> =>
      workIn((await ctx.explain())?.nodes.find((node) => node.type === "call" && node.tool === `round ${round}`));
    const findings = await runChecks(ctx, `round ${round} `, checks, attempt, work);
    if (findings.every(({ pass }) => pass)) return output;
    const score = findings.reduce((sum, one) => sum + one.score, 0) / findings.length;
    if (best && score <= best.score) withoutGain++;
    else [best, withoutGain] = [{ output, score }, 0];
    if (round >= maxRounds || withoutGain >= 2 || ctx.elapsedMs() >= timeBudgetMs) return best.output;

    const problems = findings.flatMap((one) => (one.pass ? [] : one.problems));
    const advise = async (context: { signal: AbortSignal }): Promise<Advice[]> =>
      improver({ ...structuredClone(attempt), problems }, context);
    note = feedback(output, await ctx.read(`round ${round} advice`, advise));
  }
}

function feedback(output: Json, advice: readonly Advice[]): string {
  const pairs = advice.map(({ problem, instruction }) => `Problem: ${problem}\nInstruction: ${instruction}`);
  return `An earlier answer to this was:\n${outputText(output)}\n\nIt was checked, and fell short.\n\n${pairs.join("\n\n")}\n\nGive a whole new answer.`;
}
