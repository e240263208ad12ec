import {
  type ApprovalRule,
  BelayError,
  type Effect,
  messageOf,
  type Reconciliation,
  type Tool,
  type ToolContext,
} from "@agent/contracts";
import * as z from "zod";
import { type InputSchema, inputSchemaOf, type Schema } from "./schemas/input-schema.ts";

export type ToolOptions<Input> = {
  name: string;
  /** What it does, when to use it and when not to. The model chooses by this. */
  description: string;
  /** A zod object or a JSON Schema. Default: no arguments. */
  input?: Schema<Input>;
  /** Default: `write`, which is never attempted twice without a decision. */
  effect?: Effect;
  /** Default: 60 seconds. */
  timeoutMs?: number;
  /** Whether a call waits for a person. An agent's `approvals` override it. */
  needsApproval?: ApprovalRule<NoInfer<Input>>;
  /** An approval that has no answer for this long counts as denied. Default: the agent's, or none. */
  approvalTimeoutMs?: number;
  /** Finds out whether a write with an unknown outcome happened. It must change nothing. */
  reconcile?: (input: NoInfer<Input>, context: ToolContext) => Reconciliation | Promise<Reconciliation>;
  /** How long an attempt can still take effect after it has ended. No retry on `reconcile`'s word comes sooner. Default: 30 seconds. */
  settleMs?: number;
  /** Change it when the tool's meaning changes but its schema does not, so that old approvals do not cover it. */
  version?: string;
  /** Its results may hold text that an outsider wrote, such as a page or a mail. After one, all but reads need approval. */
  untrusted?: boolean;
  /** It needs no approval merely because the conversation holds an untrusted result. */
  allowAfterUntrusted?: boolean;
  /** What makes two calls the same call. Default: all of the arguments. */
  key?: (input: NoInfer<Input>) => string;
  /** A string reaches the model as it is, anything else as JSON. Throw a `ToolError` when nothing was changed. */
  execute: (input: NoInfer<Input>, context: ToolContext) => unknown;
};

const aFunction = z.custom((value) => typeof value === "function", "expected a function");

const optionsSchema = z.strictObject({
  name: z.string().regex(/^[\p{L}\p{N}_.:/-]{1,128}$/u, "use up to 128 letters, digits and _ - . : /"),
  description: z.string(),
  input: z.custom((value) => Object(value) === value, "expected a zod object or a JSON Schema").optional(),
  effect: z.enum(["read", "idempotent", "write"]).optional(),
  timeoutMs: z.number().positive().optional(),
  needsApproval: z.union([z.boolean(), aFunction], "expected true, false or a function").optional(),
  approvalTimeoutMs: z.number().positive().optional(),
  reconcile: aFunction.optional(),
  settleMs: z.number().min(0).optional(),
  version: z.string().optional(),
  untrusted: z.boolean().optional(),
  allowAfterUntrusted: z.boolean().optional(),
  key: aFunction.optional(),
  execute: aFunction,
});

/** Defines a tool. Throws `invalid_config` for an option that it does not know, so that a typo cannot drop a safeguard. */
export function tool<Input = Record<string, unknown>>(options: ToolOptions<Input>): Tool {
  const refuse = (problem: string): BelayError =>
    new BelayError("invalid_config", `Tool "${options?.name}" is not valid: ${problem}.`);
  const badInput = (error: unknown): BelayError => refuse(`input: ${messageOf(error)}`);

  const [issue] = optionsSchema.safeParse(options).error?.issues ?? [];
  if (issue?.code === "unrecognized_keys") {
    throw refuse(`it has no option "${issue.keys[0]}"; the options are ${Object.keys(optionsSchema.shape).join(", ")}`);
  }
  if (issue) throw refuse(`${issue.path.join(".") || "options"}: ${issue.message}`);

  let input: InputSchema;
  try {
    input = inputSchemaOf(options.input ?? z.object({}));
    const { type = "object" } = input.inputSchema;
    if (type !== "object") throw new Error("models can only send an object; wrap it, as in z.object({ value: ... })");
  } catch (error) {
    throw badInput(error);
  }

  return {
    name: options.name,
    description: options.description,
    inputSchema: input.inputSchema,
    effect: options.effect ?? "write",
    timeoutMs: options.timeoutMs ?? 60_000,
    version: options.version,
    needsApproval: options.needsApproval as Tool["needsApproval"],
    approvalTimeoutMs: options.approvalTimeoutMs,
    settleMs: options.settleMs,
    untrusted: options.untrusted,
    allowAfterUntrusted: options.allowAfterUntrusted,
    reconcile: options.reconcile as Tool["reconcile"],
    load: async () => input.load?.().catch((error) => Promise.reject(badInput(error))),
    validate: input.validate,
    key: options.key as Tool["key"],
    execute: options.execute as Tool["execute"],
  };
}

/** For a name from elsewhere, such as an agent's or a server's, which may hold what a tool's may not. */
export function toToolName(name: string): string {
  return [...name.replace(/[^\p{L}\p{N}_.:/-]/gu, "_")].slice(0, 128).join("");
}
