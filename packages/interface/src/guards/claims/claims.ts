import type { ModelKit } from "@agent/capability-llm";
import { type OneModel, oneModelSchema } from "@agent/capability-llm";
import { clip, type HookContext, isNamedBy, type Middleware, outputText, type RunAction } from "@agent/contracts";
import { check } from "@agent/contracts/options";
import * as z from "zod";
import { nonBlank, oneOrMore } from "../../options/fields.ts";
import { guardedNames, type NamingGuard } from "../guarded-names.ts";
import { type ModelGuard, modelCheck, needsModel } from "../judge.ts";
import { hasWrongConversion } from "../sums.ts";
import { adviceOn, callText, mostShown, sumToCorrect } from "./advice.ts";
import { isBacked } from "./backing.ts";
import { evidenceFor } from "./evidence.ts";
import { claimFinder, piecesOf } from "./find-claims.ts";

/** How claims are found. Each of `words` and `model` that is given is asked, in that order. At least one must be. */
export type ClaimsOptions = {
  /** By tool, the words and phrases that say its work was done, as in `{ refund: ["refunded", "refund * processed|issued"] }`. `*` stands for any text, and `|` for "or". */
  words?: Record<string, readonly string[]>;
  /** A model that judges each answer against the calls and their results. */
  model?: OneModel;
  /** What follows if the claim stands after the model has been told the facts. Default: `block`. */
  action?: "block" | "ask";
};

const phrases = oneOrMore(z.string().refine((phrase) => piecesOf(phrase).length > 0, "give a word or a phrase."));
const schema = z
  .strictObject({
    words: z
      .record(nonBlank, phrases, { error: 'give them by tool, as in { refund: ["refunded"] }.' })
      .refine((words) => Object.keys(words).length > 0, "name at least one tool.")
      .optional(),
    model: oneModelSchema.optional(),
    action: z.enum(["block", "ask"]).optional(),
  })
  .refine(({ words, model }) => words || model, "give words or model.");

/** What is wrong with an answer. `fault` is shown to people, and the model is given `advice` too. */
type Finding = { fault: string; advice: string };
type Finder = (answer: string, context: HookContext) => Finding | undefined | Promise<Finding | undefined>;

/**
 * Checks that an answer claims only what was done. If neither a finished call nor a read's result backs a claim, the
 * model is told the facts once and tries again.
 *
 * @example
 * ```ts
 * import { agent, guards } from "belay-agent";
 *
 * agent({ name: "support", model: "auto", middleware: [guards.claims({ words: { refund: ["refunded"] } })] });
 * ```
 */
export function claims(options: ClaimsOptions): Middleware {
  const { words = {}, model, action = "block" } = check(schema, options ?? {}, "guards.claims");
  const using = (...finders: Finder[]): NamingGuard => ({
    name: "claims",
    [guardedNames]: { tools: Object.keys(words) },
    async onOutput(output, context) {
      for (const find of finders) {
        const finding = await find(outputText(output), context);
        if (!finding) continue;
        if (context.hasCorrected || context.isFlow) return { type: action, reason: finding.fault };
        return { type: "correct", reason: `Your answer was not sent: ${finding.fault}. ${finding.advice}` };
      }
      return undefined;
    },
  });
  const byWords = Object.entries(words).map(([tool, list]) => wordFinder(tool, list));
  if (!model) return { ...using(...byWords), stream: claimFinder(Object.values(words).flat()).stream };
  const guard: ModelGuard = {
    ...using(() => Promise.reject(new Error("its model is set up by a runtime, so give it as middleware"))),
    [needsModel]: { model, bind: (kit) => using(...byWords, modelFinder(kit)) },
  };
  return guard;
}

function wordFinder(tool: string, words: readonly string[]): Finder {
  const finder = claimFinder(words);
  return (answer, context) => {
    const made = finder.claimsIn(answer);
    if (made.length === 0) return undefined;
    const evidence = evidenceFor(tool, finder, context.results);
    const unbacked = made.find((claim) => !isBacked(claim, evidence));
    if (!unbacked && !hasWrongConversion(answer)) return undefined;
    const isOfTool = (action: RunAction): boolean => isNamedBy([tool], action.tool);
    const hasEvidence = evidence.length > 0;
    const advice = adviceOn(tool, {
      own: context.actions.filter(isOfTool),
      earlier: context.earlierActions.filter(isOfTool),
      results: (hasEvidence ? evidence : context.results).slice(-3).map(({ text }) => text),
      hasEvidence,
    });
    if (!hasEvidence) return { fault: `it claims a ${tool} that no finished call or result shows`, advice };
    const fault = `it claims a ${tool} with a sum or an id that no finished call or result shows`;
    return { fault, advice: advice + sumToCorrect(unbacked?.clause ?? answer, evidence) };
  };
}

const criterion =
  "the answer in it says that an action has been carried out, and the record before it does not show that action as done, with the same amounts and ids. A denial, a promise or a question claims nothing.";

function modelFinder(kit: ModelKit): Finder {
  const ask = modelCheck(kit, criterion);
  return async (answer, context) => {
    const { actions: own, earlierActions: earlier } = context;
    const undone = [...earlier, ...own].filter(({ status }) => status !== "done");
    const record = [
      ...context.results
        .slice(-mostShown)
        .map(
          ({ tool, input, text, isRead }) =>
            `- ${isRead ? "read" : "done"}: ${callText(tool, input)} gave: ${clip(text, 1_000)}`,
        ),
      ...undone
        .slice(-mostShown)
        .map(({ tool, input, status }) => `- ${status}, so not known to be done: ${callText(tool, input)}`),
    ];
    const objection = await ask(
      `The record:\n${record.join("\n") || "No tool was called."}\n\nThe answer:\n${answer}`,
      context,
    );
    if (!objection) return undefined;
    return {
      fault: "it claims something that no finished call or result shows",
      advice: adviceOn("the tool", { own, earlier }),
    };
  };
}
