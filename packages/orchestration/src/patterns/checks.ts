import { type Attempt, type Evaluation, nodesIn, outputText, type TreeNode } from "@agent/contracts";
import type { AgentRef, PatternContext } from "./context.ts";

/**
 * One way to judge an output: code, or an agent that lists problems and scores from 0 to 10. Because a judge is a
 * child run, its calls are journalled and count against the limits. It passes the output at `passAt`, from 0 to 1.
 */
export type Check =
  | { evaluate(attempt: Attempt, context: { signal: AbortSignal }): Promise<Evaluation>; timeoutMs?: number }
  | { judge: AgentRef; passAt: number };

/** How an output was reached. */
export type Work = Pick<Attempt, "calls" | "steps" | "actions">;

/** The work under a node of a run's tree. A flow's steps are its author's code, so they do not count as calls. */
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

/**
 * Makes each check in order, as the steps `<prefix>check 1`, `<prefix>check 2` and so on. `work` may read the store,
 * so it is called only inside a step.
 */
export async function runChecks(
  ctx: PatternContext,
  prefix: string,
  checks: readonly Check[],
  attempt: Omit<Attempt, keyof Work>,
  work: () => Promise<Work>,
): Promise<Evaluation[]> {
  const findings: Evaluation[] = [];
  for (const [at, check] of checks.entries()) {
    const step = `${prefix}check ${at + 1}`;
    if ("judge" in check) {
      const shown = `The request:\n${outputText(attempt.input)}\n\nThe answer to judge:\n${outputText(attempt.output)}\n\nNow give your verdict.`;
      const { problems, score } = (await ctx.pass(step, check.judge, shown)) as Omit<Evaluation, "pass">;
      findings.push({ score: score / 10, pass: score / 10 >= check.passAt, problems });
    } else {
      const evaluate = async ({ signal }: { signal: AbortSignal }): Promise<Evaluation> =>
        check.evaluate(structuredClone({ ...attempt, ...(await work()) }), { signal });
      findings.push(await ctx.read(step, evaluate, check.timeoutMs));
    }
  }
  return findings;
}
