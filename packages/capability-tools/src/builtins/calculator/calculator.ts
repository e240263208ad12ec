import { messageOf, type Tool, ToolError } from "@agent/contracts";
import { check, noOptions } from "@agent/contracts/options";
import * as z from "zod";
import { tool } from "../../tool.ts";
import { loadEvaluator } from "./evaluate.ts";

const maxExpressionChars = 1_000;

let evaluator: ReturnType<typeof loadEvaluator> | undefined;

/**
 * The tool `calculator`: exact arithmetic, the usual functions, percentages and units. It takes no options.
 *
 * @example
 * ```ts
 * import { agent, builtins } from "belay-agent";
 *
 * const bookkeeper = agent({
 *   name: "books",
 *   model: "auto",
 *   tools: [builtins.calculator()],
 * });
 * ```
 */
export function calculator(options: Record<string, never> = {}): Tool {
  check(noOptions, options, "builtins.calculator");
  return tool({
    name: "calculator",
    description:
      "Work out one arithmetic expression. Use it for any figure that must be right; not for algebra, dates, currencies or code. It has + - * / ^ ! mod, percentages (15% of 80, 80 + 15%), units (5 km to mi), pi, e, and sqrt cbrt nthRoot abs round(x, places) floor ceil exp ln log(x, base) log2 log10 sin cos tan asin acos atan sinh cosh tanh min max sum mean median gcd lcm combinations permutations. Angles are radians, or write 30 deg. A result is exact unless it starts with ≈.",
    input: z.object({
      expression: z
        .string()
        .trim()
        .min(1)
        .describe("Such as (1200.50 - 80) * 1.07^3. No variables, currency signs or thousands separators."),
    }),
    effect: "read",
    async execute({ expression }) {
      if (expression.length > maxExpressionChars) {
        throw new ToolError(`The expression is longer than ${maxExpressionChars} characters. Work it out in parts.`);
      }
      evaluator ??= loadEvaluator();
      const evaluate = await evaluator;
      try {
        return evaluate(expression);
      } catch (cause) {
        const next = "Correct the expression, using only what the tool's description lists.";
        throw new ToolError(`This cannot be worked out: ${messageOf(cause)}. ${next}`, { cause });
      }
    },
  });
}
