import type { Evaluator, Improver } from "@agent/contracts";
import { callback, check, count, positive, subjectOf } from "@agent/contracts/options";
import { plainAdvice, runReflection } from "@agent/orchestration/patterns";
import * as z from "zod";
import { evaluatorSchema, isJudge, type Judge, toCheck } from "../evaluators/evaluate.ts";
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

/** Runs an agent, has its output judged, and runs it again with the findings. Gives the best round's output, passed or not. */
export function reflect<Output = string>(
  agent: Member<Output>,
  options: ReflectOptions<NoInfer<Output>>,
): Flow<Output> {
  const checked = check(schema, { ...options, agent }, subjectOf("reflect", options));
  const { agent: _, evaluators: given, maxRounds, timeBudgetMs, improver: advise, repeatable, ...basics } = checked;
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
  const improver: Improver = async (...args) =>
    check(adviceSchema, await (advise ?? plainAdvice)(...args), "What the improver returned");
  const reflection = { checks: evaluators.map(toCheck), maxRounds, timeBudgetMs, improver, repeatable };
  return patternFlow(about, (ctx) => runReflection(ctx, { agent: nameOf(agent), ...reflection }));
}
