import { type Advice, type Evaluation, type Evaluator, type Improver, type Json, outputText } from "@agent/contracts";
import { callback, check, count, positive, subjectOf } from "@agent/contracts/options";
import * as z from "zod";
import { evaluate, evaluatorSchema, isJudge, type Judge, type Work, workIn } from "../evaluators/evaluate.ts";
import { type Flow, type FlowBasics, flowBasics, patternFlow } from "../flow.ts";
import { type Member, memberSchema, nameOf } from "../options/agent-options.ts";
import { toolNames } from "../options/guard-options.ts";

export type ReflectOptions<Output> = Partial<FlowBasics> & {
  /** They all judge each round, in order. Its score is the mean of theirs, and it passes only if each says so. */
  evaluators: readonly (Evaluator<Output> | Judge)[];
  /** Default: 3. */
  maxRounds?: number;
  /** Once it has been going for this long, pauses excluded, the best round so far is the answer. The first is never cut short. */
  timeBudgetMs?: number;
  /** The default calls no model. */
  improver?: Improver<Output>;
  /** Tools and steps that a later round simply runs again, such as those that edit a draft. `*` stands for any text. */
  repeatable?: readonly string[];
};

const schema = z.strictObject({
  ...flowBasics,
  agent: memberSchema,
  name: flowBasics.name.optional(),
  evaluators: z.array(evaluatorSchema).min(1),
  maxRounds: count.default(3),
  timeBudgetMs: positive.optional(),
  improver: callback<Improver>().optional(),
  repeatable: toolNames.default([]),
});
const adviceSchema = z.array(z.object({ problem: z.string(), instruction: z.string() }));

const plainAdvice: Improver = ({ problems }) =>
  (problems.length > 0 ? problems : ["It did not pass the checks."]).map((problem) => ({
    problem,
    instruction: "Fix this, and keep what is right.",
  }));

/** Runs an agent, has its output judged, and runs it again with the findings. Gives the best round's output, passed or not. */
export function reflect<Output = string>(
  agent: Member<Output>,
  options: ReflectOptions<NoInfer<Output>>,
): Flow<Output> {
  const checked = check(schema, { ...options, agent }, subjectOf("reflect", options));
  const {
    agent: _,
    evaluators: given,
    maxRounds,
    timeBudgetMs = Infinity,
    improver = plainAdvice,
    repeatable,
    ...basics
  } = checked;
  const name = basics.name ?? `${nameOf(agent)}.reflect`;
  const evaluators = given.map((one, at) =>
    isJudge(one) ? { ...one, judge: { ...one.judge, name: `${name}.judge${at + 1}` } } : one,
  );
  const about = {
    description: typeof agent === "string" ? undefined : agent.description,
    ...basics,
    name,
    agents: [agent, ...evaluators.filter(isJudge).map(({ judge }) => judge)],
    load: async (host) => {
      for (const one of evaluators) if ("load" in one) await one.load?.(host);
    },
  } satisfies Parameters<typeof patternFlow>[0];

  return patternFlow(about, async (ctx) => {
    let best: { output: Json; score: number } | undefined;
    let note: string | undefined;
    for (let round = 1, fruitless = 0; ; round++) {
      const left = timeBudgetMs - ctx.elapsedMs();
      const limits = best && Number.isFinite(left) ? { durationMs: Math.max(1, left) } : undefined;
      const output = await ctx
        .round(`round ${round}`, agent, { note, limits, repeatable })
        .catch((error) => (best ? undefined : Promise.reject(error)));
      if (output === undefined) return best?.output;

      const attempt = { input: ctx.input, output };
      const work = async (): Promise<Work> =>
        workIn((await ctx.explain())?.nodes.find((node) => node.type === "call" && node.tool === `round ${round}`));
      const findings: Evaluation[] = [];
      for (const [at, one] of evaluators.entries())
        findings.push(await evaluate(ctx, `round ${round} check ${at + 1}`, one, attempt, work));
      if (findings.every(({ pass }) => pass)) return output;
      const score = findings.reduce((sum, one) => sum + one.score, 0) / findings.length;
      if (best && score <= best.score) fruitless++;
      else [best, fruitless] = [{ output, score }, 0];
      if (round >= maxRounds || fruitless >= 2 || ctx.elapsedMs() >= timeBudgetMs) return best.output;

      const problems = findings.flatMap((one) => (one.pass ? [] : one.problems));
      const advise = async (context: { signal: AbortSignal }): Promise<Advice[]> =>
        check(
          adviceSchema,
          await improver({ ...structuredClone(attempt), problems }, context),
          "What the improver returned",
        );
      note = feedback(output, await ctx.step(`round ${round} advice`, advise, { effect: "read" }));
    }
  });
}

function feedback(output: Json, advice: readonly Advice[]): string {
  const pairs = advice.map(({ problem, instruction }) => `Problem: ${problem}\nInstruction: ${instruction}`);
  return `An earlier answer to this was:\n${outputText(output)}\n\nIt was checked, and fell short.\n\n${pairs.join("\n\n")}\n\nGive a whole new answer.`;
}
