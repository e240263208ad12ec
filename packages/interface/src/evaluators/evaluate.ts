import { type Attempt, type Evaluation, type Evaluator, nodesIn, outputText, type TreeNode } from "@agent/contracts";
import { check } from "@agent/contracts/options";
import * as z from "zod";
import type { FlowContext } from "../flows/flow-context.ts";
import type { AgentOptions } from "../options/agent-options.ts";

/** An evaluator that is an agent, so that its calls are journalled and count against the run's limits. */
export type Judge = { judge: AgentOptions<{ problems: string[]; score: number }>; passAt: number };

export function isJudge(value: unknown): value is Judge {
  return typeof Object(value).judge === "object";
}

export function isEvaluator(value: unknown): value is Evaluator | Judge {
  return typeof value === "function" || typeof Object(value).evaluate === "function" || isJudge(value);
}

export const evaluatorSchema = z.custom<Evaluator | Judge>(
  isEvaluator,
  "give a function of { input, output }, or call one of evaluators, as in evaluators.rules({ ... }).",
);

const evaluation = z.object({ score: z.number(), pass: z.boolean(), problems: z.array(z.string()).default([]) });

export type Work = Pick<Attempt, "calls" | "steps" | "actions">;

/** A flow's own steps are its author's code, and do not count. */
export function workIn(node: TreeNode | undefined): Work {
  const nodes = node ? [...nodesIn(node)].sort((a, b) => a.first - b.first) : [];
  return {
    calls: nodes.flatMap((one) =>
      one.type === "call" && one.step === undefined
        ? { tool: one.tool, input: one.input, status: one.status, output: one.output }
        : [],
    ),
    steps: nodes.filter((one) => one.type === "step" && one.nodes.some((inner) => "finish" in inner && inner.finish))
      .length,
    actions: nodes.find((one) => one.type === "run")?.actions ?? [],
  };
}

/** One evaluator's finding, as a step of a flow. `work` is called only inside that step. */
export async function evaluate(
  ctx: FlowContext,
  step: string,
  evaluator: Evaluator | Judge,
  attempt: Omit<Attempt, keyof Work>,
  work: () => Promise<Work>,
): Promise<Evaluation> {
  if (isJudge(evaluator)) {
    const shown = `The request:\n${outputText(attempt.input)}\n\nThe answer to judge:\n${outputText(attempt.output)}\n\nNow give your verdict.`;
    const { problems, score } = await ctx.run(step, evaluator.judge, shown);
    return { score: score / 10, pass: score / 10 >= evaluator.passAt, problems };
  }
  const own = typeof evaluator === "function" ? { evaluate: evaluator } : evaluator;
  const judge = async ({ signal }: { signal: AbortSignal }): Promise<Evaluation> => {
    const whole = structuredClone({ ...attempt, ...(await work()) });
    return check(evaluation, await own.evaluate(whole, { signal }), "What the evaluator returned");
  };
  return ctx.step(step, judge, { effect: "read", timeoutMs: own.timeoutMs });
}
