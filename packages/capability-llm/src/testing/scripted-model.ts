import {
  BelayError,
  type GenerateOptions,
  type Message,
  type Model,
  type ModelRequest,
  type Price,
  pairingFault,
  type ReplyPart,
  type TokenUsage,
} from "@agent/contracts";
import { check } from "@agent/contracts/options";
import * as z from "zod";
import { priceSchema } from "../providers/model-config.ts";

/**
 * One reply of a script. A string is an answer, and an `Error` is thrown. A call's `input`, if it is a string, is sent
 * as its raw arguments.
 */
export type ScriptedReply =
  | string
  | Error
  | {
      text?: string;
      reasoning?: string;
      calls?: { name: string; input?: unknown }[];
      finish?: "stop" | "length";
      usage?: TokenUsage;
    };

/** A reply, or a function that makes one from the request. */
export type ScriptStep =
  | ScriptedReply
  | ((request: ModelRequest, options: Pick<GenerateOptions, "signal">) => ScriptedReply | Promise<ScriptedReply>);

type ScriptOptions = {
  /** The model's id. Its provider is always `scripted`. Default: `model`. */
  id?: string;
  /** What its tokens cost, for tests of cost and budgets. A reply gives its tokens as `usage`. */
  price?: Price;
};

const optionsSchema = z.strictObject({ id: z.string().optional(), price: priceSchema.optional() });

/** Only the names of the fields are checked, since a test may give a wrong value on purpose. */
const anything = z.unknown().optional();
const replySchema = z.strictObject({
  text: anything,
  reasoning: anything,
  calls: z.array(z.strictObject({ name: anything, input: anything })).optional(),
  finish: anything,
  usage: anything,
});

/** A `Model` for tests, which records what it was asked. */
export type ScriptedModel = Model & {
  /** Every request so far. */
  readonly requests: ModelRequest[];
  /** Throws unless every step was used and every request was valid. */
  assertDone(): void;
};

/**
 * A model for tests. It answers each request with the next step of the script, or asks one function for every reply.
 * It is strict: it fails the run when the script is used up, or on a history that a vendor would refuse. The
 * script alone decides each reply, whatever the agent's `settings`, which a test can read in `requests`.
 *
 * @example
 * ```ts
 * import { agent } from "belay-agent";
 * import { scriptedModel } from "belay-agent/testing";
 *
 * const model = scriptedModel(["Your order has shipped."]);
 * const outcome = await agent({ name: "support", model }).run("Where is order 7?");
 * console.log(outcome.status, model.requests.length); // done 1
 * model.assertDone();
 * ```
 */
export function scriptedModel(
  script: readonly ScriptStep[] | Extract<ScriptStep, CallableFunction>,
  options: ScriptOptions = {},
): ScriptedModel {
  const { id = "model", price } = check(optionsSchema, options, "scriptedModel");
  const requests: ModelRequest[] = [];
  let violation: BelayError | undefined;
  const refuse = (code: string, message: string): BelayError => {
    violation = new BelayError(code, message);
    return violation;
  };

  return {
    provider: "scripted",
    id,
    price,
    requests,
    assertDone() {
      if (violation) throw violation;
      const unused = typeof script === "function" ? 0 : script.length - requests.length;
      if (unused > 0) throw new BelayError("script_unused", `The script has ${unused} unused step(s).`);
    },
    async generate(request, { signal, onDelta }) {
      const step = typeof script === "function" ? script : script[requests.length];
      requests.push(request);
      const fault = historyFault(request.messages);
      if (fault) throw refuse("invalid_history", `Request ${requests.length} is not valid: ${fault}.`);
      if (step === undefined) {
        throw refuse("script_exhausted", `The script has no step for request ${requests.length}. Add one.`);
      }

      const given = typeof step === "function" ? await step(request, { signal }) : step;
      if (given instanceof Error) throw given;
      if (typeof given !== "string") check(replySchema, given, `The script's reply to request ${requests.length}`);
      const { text, reasoning, calls = [], finish, usage } = typeof given === "string" ? { text: given } : given;
      const content: ReplyPart[] = [];
      if (reasoning) content.push({ type: "reasoning", text: reasoning });
      if (text) content.push({ type: "text", text });
      for (const word of reasoning?.split(/(?<= )/) ?? []) onDelta({ type: "reasoning", text: word });
      for (const word of text?.split(/(?<= )/) ?? []) onDelta({ type: "text", text: word });
      for (const { name, input = {} } of calls) {
        content.push({ type: "call", name, arguments: typeof input === "string" ? input : JSON.stringify(input) });
      }
      return { content, finish, usage };
    },
  };
}

function historyFault(messages: readonly Message[]): string | undefined {
  const last = messages.at(-1)?.role;
  if (last !== "user" && last !== "tool") return "it does not end with a user message or results";
  return pairingFault(messages);
}
