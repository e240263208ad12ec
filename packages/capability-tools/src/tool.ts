import {
  BelayError,
  type CallContext,
  type Effect,
  messageOf,
  type Reconciliation,
  type Tool,
  type ToolContext,
} from "@agent/contracts";
import * as z from "zod";
import { type InputSchema, inputSchemaOf, type Schema } from "./schemas/input-schema.ts";
import { checkedOptions } from "./tool-options.ts";

/** A value, a promise of it, or a generator that ends with it. */
type Eventually<T> = Awaitable<T | Generator<unknown, unknown> | AsyncGenerator<unknown, unknown>>;
type Awaitable<T> = T | Promise<T>;

/** What `tool()` takes. `Input` is inferred from the `input` schema. */
export type ToolOptions<Input> = {
  /** The name by which the model calls the tool: up to 128 letters, digits and `_ - . : /`. */
  name: string;
  /** What the tool does, when to use it and when not to. The model chooses tools by this text. */
  description: string;
  /** The schema of the arguments: a zod object or a JSON Schema. Default: no arguments. */
  input?: Schema<Input>;
  /**
   * What a call does to the world. A `read` changes nothing, and an `idempotent` call is safe to repeat. A `write` is
   * never attempted twice without a decision. Default: `write`.
   */
  effect?: Effect;
  /** How long one attempt may take. Default: 60 seconds. */
  timeoutMs?: number;
  /**
   * Whether a call waits for a person's approval: true, false or a function of the arguments. An agent's `approvals`
   * override it. Default: false.
   */
  needsApproval?: boolean | ((input: NoInfer<Input>, context: CallContext) => Eventually<boolean>);
  /** An approval that has no answer for this long counts as denied. Default: the agent's, or none. */
  approvalTimeoutMs?: number;
  /** Finds out whether a write with an unknown outcome happened. It must change nothing. Only for a `write`. */
  reconcile?: (input: NoInfer<Input>, context: ToolContext) => Eventually<Reconciliation>;
  /**
   * How long an attempt can still take effect after it has ended. When `reconcile` finds that a write did not happen,
   * the write is not retried before this time has passed. It needs `reconcile`. Default: 30 seconds.
   */
  settleMs?: number;
  /** Change it when the tool's meaning changes but its schema does not, so that old approvals do not cover it. */
  version?: string;
  /**
   * Set it if results may hold text that an outsider wrote, such as a web page or an email. After such a result, every
   * call that is not a read needs approval. Default: false.
   */
  untrusted?: boolean;
  /** Exempts this tool from the approval that an untrusted result would otherwise require. Default: false. */
  allowAfterUntrusted?: boolean;
  /** Shows the tool's arguments and results to customers, whose permission is `chat`. Default: false. */
  visible?: boolean;
  /**
   * Returns what identifies a call, such as an order's id. Two calls with equal keys count as the same call, as do two
   * with equal arguments. A call whose key is undefined goes by its arguments alone.
   */
  key?: (input: NoInfer<Input>) => Eventually<string | undefined>;
  /**
   * Does the work. A string that it returns reaches the model as it is, an image or a file part as that
   * image or file, and anything else as JSON. A generator is run to its end, and its last value is the result. To report
   * a failure that changed nothing, throw a `ToolError`.
   */
  execute: (input: NoInfer<Input>, context: ToolContext) => unknown;
};

/**
 * Defines a tool that an agent can call. It throws `invalid_config` for an unknown option, so that a typo cannot drop a
 * safeguard. The options may be an instance of a class, whose other members must not look like a safeguard.
 *
 * @example
 * ```ts
 * import { tool, z } from "belay-agent";
 *
 * declare function sendRefund(order: string, idempotencyKey: string): Promise<string>;
 *
 * const refund = tool({
 *   name: "refund",
 *   description: "Refund one order in full.",
 *   input: z.object({ order: z.string() }),
 *   effect: "idempotent",
 *   needsApproval: true,
 *   execute: ({ order }, { idempotencyKey }) => sendRefund(order, idempotencyKey),
 * });
 * ```
 */
export function tool<Input = Record<string, unknown>>(options: ToolOptions<Input>): Tool {
  const refuse = (problem: string): BelayError =>
    new BelayError("invalid_config", `Tool "${options?.name}" is not valid: ${problem}.`);
  const badInput = (error: unknown): BelayError => refuse(`input: ${messageOf(error)}`);

  const { input: schema, effect = "write", timeoutMs = 60_000, ...rest } = checkedOptions(options, refuse);

  let input: InputSchema;
  try {
    input = inputSchemaOf(schema ?? z.object({}));
    const { type = "object" } = input.inputSchema;
    if (![type].flat().includes("object"))
      throw new Error("models can only send an object; wrap it, as in z.object({ value: ... })");
  } catch (error) {
    throw badInput(error);
  }

  return {
    ...rest,
    effect,
    timeoutMs,
    inputSchema: input.inputSchema,
    load: async () => input.load?.().catch((error) => Promise.reject(badInput(error))),
    validate: input.validate,
  } as Tool;
}

/**
 * Makes a valid tool name from another name, such as an agent's, by replacing the characters that a tool's may not
 * hold.
 */
export function toToolName(name: string): string {
  return [...name.replace(/[^\p{L}\p{N}_.:/-]/gu, "_")].slice(0, 128).join("");
}
