import { clip, type Evaluator, isNamedBy, isRecord, type Json } from "@agent/contracts";
import { check, count } from "@agent/contracts/options";
import * as z from "zod";
import { nonBlank, oneOrMore } from "../options/fields.ts";
import { scored } from "./scored.ts";

// The evaluators of a run's trajectory: how its output was reached, and not what that output says.

type Calls = {
  /** Tools that must be called, by name, with `*` for any text. A call that was denied, or never ran, counts too. */
  called?: string | readonly string[];
  /** Tools that must not be called, named as for `called`. */
  notCalled?: string | readonly string[];
  /** By tool, what the arguments of one of its calls must include. */
  arguments?: Record<string, Record<string, Json>>;
};

const names = oneOrMore(nonBlank);

/**
 * Checks which tools the models asked for, and with what arguments. The score is the share of the rules that are kept.
 *
 * @example
 * ```ts
 * import { evaluators, reflect } from "belay-agent";
 *
 * reflect("writer", { evaluators: [evaluators.calls({ called: "find_order", notCalled: "refund" })] });
 * ```
 */
export function calls(options: Calls): Evaluator<unknown> {
  const shape = z
    .strictObject({ called: names, notCalled: names, arguments: z.record(z.string(), z.record(z.string(), z.json())) })
    .partial()
    .refine(
      (given) => Object.values(given).some((rule) => Object.keys(rule ?? {}).length > 0),
      "give at least one rule.",
    );
  const { called = [], notCalled = [], arguments: wanted = {} } = check(shape, options ?? {}, "evaluators.calls");
  return ({ calls: made }) => {
    const of = (name: string): typeof made => made.filter(({ tool }) => isNamedBy([name], tool));
    const written = ({ tool, input }: (typeof made)[number]): string => `${tool} ${JSON.stringify(input)}`;
    const shown = (name: string): string => clip(of(name).map(written).join(", "), 300);
    return scored([
      ...called.map((name) => of(name).length === 0 && `It must call ${name}.`),
      ...notCalled.map((name) => of(name).length > 0 && `It must not make the call ${shown(name)}.`),
      ...Object.entries(wanted).map(
        ([name, part]) =>
          !of(name).some(({ input }) => includes(input, part)) &&
          `It must call ${name} with ${JSON.stringify(part)}${of(name).length > 0 ? `, and called ${shown(name)}` : ""}.`,
      ),
    ]);
  };
}

/**
 * Checks how many replies the models took.
 *
 * @example
 * ```ts
 * import { evaluators, reflect } from "belay-agent";
 *
 * reflect("writer", { evaluators: [evaluators.steps({ max: 4 })] });
 * ```
 */
export function steps(options: {
  /** The most replies that pass. */
  max: number;
}): Evaluator<unknown> {
  const { max } = check(z.strictObject({ max: count }), options ?? {}, "evaluators.steps");
  return ({ steps: taken }) => scored([taken > max && `It took ${taken} steps, and may take at most ${max}.`]);
}

/** Whether `value` holds all of `part`. An object may have more fields than `part` does, at any depth. */
function includes(value: unknown, part: unknown): boolean {
  if (Array.isArray(part))
    return Array.isArray(value) && value.length === part.length && part.every((item, at) => includes(value[at], item));
  if (!isRecord(part)) return value === part;
  return isRecord(value) && Object.entries(part).every(([key, item]) => includes(value[key], item));
}
