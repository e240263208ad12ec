import { type Middleware, parseJson } from "@agent/contracts";
import { check } from "@agent/contracts/options";
import * as z from "zod";
import { fieldsOf } from "../fields.ts";
import { guardedNames, type NamingGuard } from "../guarded-names.ts";
import { type Sources, sourcesIn } from "./sources.ts";

/** Names of arguments, in any tool and at any depth. */
export type GroundedOptions = {
  /** Each must be a value that the user, the instructions or a tool's result has given. */
  ids?: readonly string[];
  /** Each must be given too, in whole units or hundredths, unless there is a sum or a result to work it out from. */
  amounts?: readonly string[];
};

const names = z.preprocess((value) => [value].flat(), z.array(z.string().trim().min(1)).min(1));
const schema = z
  .strictObject({ ids: names.optional(), amounts: names.optional() })
  .refine(({ ids, amounts }) => ids || amounts, 'give ids or amounts, as in { ids: ["orderId"] }.');

/**
 * Stops a call whose id or amount the model has made up. None of the reply's calls runs, and the model is told to find
 * the value or to ask for it.
 *
 * @example
 * guards.grounded({ ids: ["orderId"], amounts: ["cents"] });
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
      // The value is not repeated, since the next attempt would find it in the conversation.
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
