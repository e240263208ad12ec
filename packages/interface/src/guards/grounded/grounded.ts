import { type Middleware, parseJson } from "@agent/contracts";
import { check } from "@agent/contracts/options";
import * as z from "zod";
import { nonBlank, oneOrMore } from "../../options/fields.ts";
import { fieldsOf } from "../fields.ts";
import { guardedNames, type NamingGuard } from "../guarded-names.ts";
import { type Sources, sourcesIn } from "./sources.ts";

/** Which arguments are checked. They are named as in any tool, at any depth. */
export type GroundedOptions = {
  /** Arguments whose value must have come from the user, the instructions or a tool's result. */
  ids?: readonly string[];
  /**
   * Arguments whose number must have come from there too, in whole units or hundredths. Any number passes if the
   * conversation holds a sum of money, or a result with numbers, to work it out from.
   */
  amounts?: readonly string[];
};

const names = oneOrMore(nonBlank);
const schema = z
  .strictObject({ ids: names.optional(), amounts: names.optional() })
  .refine(({ ids, amounts }) => ids || amounts, 'give ids or amounts, as in { ids: ["orderId"] }.');

/**
 * Stops a call whose id or amount the model has made up. None of the reply's calls runs, and the model is told to find
 * the value or to ask for it.
 *
 * @example
 * ```ts
 * import { agent, guards } from "belay-agent";
 *
 * const guard = guards.grounded({ ids: ["orderId"], amounts: ["cents"] });
 * agent({ name: "support", model: "auto", middleware: [guard] });
 * ```
 */
export function grounded(options: GroundedOptions): Middleware {
  const { ids = [], amounts = [] } = check(schema, options ?? {}, "guards.grounded");
  const isMadeUp = (name: string, value: unknown, sources: Sources): boolean =>
    ids.includes(name) ? !sources.hasId(String(value)) : !sources.hasAmount(Number(value));
  const guard: NamingGuard = {
    name: "grounded",
    [guardedNames]: { fields: [...ids, ...amounts] },
    stream: true,
    afterModel({ calls }, context) {
      const named = calls.flatMap((call) =>
        fieldsOf(parseJson(call.arguments))
          .filter(([name, value]) => value !== null && (ids.includes(name) || amounts.includes(name)))
          .map(([name, value]) => ({ tool: call.name, name, value })),
      );
      if (named.length === 0) return undefined;
      const sources = sourcesIn(context.messages ?? []);
      const madeUp = named.filter(({ name, value }) => isMadeUp(name, value, sources));
      if (madeUp.length === 0) return undefined;
      // The correction does not quote the made-up value. If it did, the next attempt would find it in the conversation, and pass.
      const [tools, fields] = (["tool", "name"] as const).map((key) =>
        [...new Set(madeUp.map((one) => one[key]))].join(" and "),
      );
      const advice = madeUp.some(({ name }) => ids.includes(name)) ? forId : forAmount;
      return { type: "correct", reason: `Your call to ${tools} did not run, because you made up ${fields}. ${advice}` };
    },
  };
  return guard;
}

const forId =
  "If the user did not ask for that, just answer their message. If they did, get the real value from a tool, or ask them for it.";
const forAmount = "Now call a tool that gives the real amount. If there is none, ask the user.";
