import type { Evaluator } from "@agent/contracts";
import { check } from "@agent/contracts/options";
import type { Check } from "@agent/orchestration/patterns";
import * as z from "zod";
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

/** An evaluator in the form that orchestration runs. What a user's code returns is validated here. */
export function toCheck(evaluator: Evaluator | Judge): Check {
  if (isJudge(evaluator)) return { judge: evaluator.judge, passAt: evaluator.passAt };
  const own = typeof evaluator === "function" ? { evaluate: evaluator } : evaluator;
  return {
    timeoutMs: own.timeoutMs,
    evaluate: async (...args) => check(evaluation, await own.evaluate(...args), "What the evaluator returned"),
  };
}
