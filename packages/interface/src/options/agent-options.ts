import { type Parser, parserSchema } from "@agent/capability-llm";
import { type McpServers, mcpServersOption, type Schema } from "@agent/capability-tools";
import type {
  ApprovalRule,
  Host,
  Limits,
  ModelSettings,
  PromptBuilder,
  RetryPolicy,
  Tool,
  ToolRegistry,
  ToolSource,
} from "@agent/contracts";
import {
  amount,
  callback,
  count,
  flag,
  identifier,
  limitsSchema,
  port,
  positive,
  withoutUndefined,
} from "@agent/contracts/options";
import type { Instructions } from "@agent/orchestration";
import * as z from "zod";
import { type AgentMemory, agentMemorySchema, type ContextOptions, contextSchema } from "./context-options.ts";
import { type GuardOptions, guardOptions, toolNames } from "./guard-options.ts";
import { type ModelOption, modelSchema } from "./model-options.ts";

/** What `tool`, a built-in or `mcp` returns. */
export type ToolEntry = Tool | ToolSource | readonly (Tool | ToolSource)[];

// An interface, since it refers to itself through its workers.
export interface AgentOptions<Output = unknown> extends GuardOptions {
  name: string;
  description?: string;
  /** `provider/id`, `local`, `auto`, a config or a model. A list means fallbacks, and a function chooses for each run. */
  model: ModelOption;
  /** Text, a file to read at start (a path or a URL), or a function of the run's `data` and `scope`. */
  instructions?: Instructions | { file: string | { href: string } };
  tools?: readonly ToolEntry[] | ToolRegistry;
  /** MCP servers by name, as other clients write them, or the path of a JSON file that holds them. */
  mcpServers?: McpServers | string;
  /** Agents that it can give tasks to. Each is a tool named after it, which takes `{ task }`. */
  workers?: readonly Member[];
  /** Agents that it can hand the conversation to, each by a tool `transfer_to_<name>`. */
  handoffs?: readonly Member[];
  /** By tool name, what would be its `needsApproval`. It overrides the tool's own. */
  // biome-ignore lint/suspicious/noExplicitAny: each rule takes its own tool's input, which the name does not tell
  approvals?: Record<string, ApprovalRule<any>>;
  /** An approval that has no answer for this long counts as denied, unless its tool sets a time. Default: none. */
  approvalTimeoutMs?: number;
  /** Tools that need no approval merely because the conversation holds an untrusted result. `*` stands for any text. */
  allowAfterUntrusted?: readonly string[];
  settings?: ModelSettings;
  limits?: Limits;
  retry?: Partial<RetryPolicy>;
  /** A zod schema or a JSON Schema for the final answer, which is then a value and not text. */
  output?: Schema<Output>;
  /** `auto` (the default), `native`, `react` for a model with no tool support, or your own. */
  parser?: Parser;
  /** How a long conversation is kept within the model's window. */
  context?: ContextOptions | ContextOptions["policy"];
  /** Has the last word on each step's request. */
  prompt?: PromptBuilder;
  /** Gives it the tools remember, recall and forget. */
  memory?: AgentMemory;
}

/** What `flow` makes. `body` takes the place of a model. */
export interface FlowDefinition<Output = unknown> extends Pick<GuardOptions, "middleware"> {
  name: string;
  description?: string;
  limits?: Limits;
  retry?: Partial<RetryPolicy>;
  approvalTimeoutMs?: number;
  /** Never set. It carries the type of the output. */
  output?: Schema<Output>;
  body(input: never, context: never): unknown;
  agents?: readonly Member[];
  load?(host: Host): Promise<void>;
}

export type Definition<Output = unknown> = AgentOptions<Output> | FlowDefinition<Output>;

/** An agent, a flow or a pattern, or the name of one that the runtime has. */
export type Member<Output = unknown> = string | Definition<Output>;

export function isFlow(value: unknown): value is FlowDefinition {
  return typeof Object(value).body === "function";
}

export const nameOf = (member: Member): string => (typeof member === "string" ? member : member.name);

/** One that is given whole is checked when a runtime gathers it. */
export const memberSchema = z.custom<Member>(
  (value) => identifier.safeParse(typeof value === "string" ? value : Object(value).name).success,
  "give an agent, or the name of one.",
);

/** What a profile can change about an agent. */
export const agentTuning = {
  model: modelSchema.optional(),
  parser: parserSchema.optional(),
  context: contextSchema.optional(),
  memory: agentMemorySchema.optional(),
  instructions: z
    .union(
      [
        z.string(),
        callback<Exclude<Instructions, string>>(),
        z.strictObject({
          file: z.union([z.string().min(1), z.custom<{ href: string }>((value) => value instanceof URL)], {
            error: "give a path.",
          }),
        }),
      ],
      { error: "give text, { file: path } or a function." },
    )
    .optional(),
  settings: z
    .strictObject({
      temperature: amount,
      maxOutputTokens: count,
      toolChoice: z.union([z.enum(["auto", "none", "required"]), z.strictObject({ name: z.string() })], {
        error: "this must be auto, none, required or { name }.",
      }),
      extraParams: z.record(z.string(), z.json()),
    })
    .partial()
    .transform(withoutUndefined)
    .optional(),
  approvals: z
    .record(z.string(), z.union([flag, callback<() => boolean>()], { error: "give true, false or a function." }))
    .optional(),
  approvalTimeoutMs: positive.optional(),
  limits: limitsSchema.optional(),
  retry: z
    .strictObject({ attempts: count, baseMs: amount, maxMs: amount })
    .partial()
    .transform(withoutUndefined)
    .optional(),
};

export function isTool(value: unknown): value is Tool {
  return typeof Object(value).validate === "function" && typeof Object(value).execute === "function";
}

export function isToolSource(value: unknown): value is ToolSource {
  return !isTool(value) && typeof Object(value).open === "function";
}

export const toolEntrySchema = z.custom<ToolEntry>(
  (value) => [value].flat().every((one) => isTool(one) || isToolSource(one)),
  "this is not a tool. Make one with tool({ name, description, input, execute }), or call a built-in, as in builtins.calculator().",
);

export const agentSchema: z.ZodType<AgentOptions> = z.preprocess(
  // An agent can be given wherever its options can, as in agent({ ...support, model }).
  (value) => {
    if (typeof Object(value).run !== "function") return value;
    const { run: _, asTool: __, ...options } = value as { run: unknown; asTool: unknown };
    return options;
  },
  z.strictObject({
    name: identifier,
    description: z.string().optional(),
    ...agentTuning,
    ...guardOptions,
    mcpServers: mcpServersOption.optional(),
    workers: z.array(memberSchema).optional(),
    handoffs: z.array(memberSchema).optional(),
    allowAfterUntrusted: toolNames.optional(),
    model: modelSchema,
    prompt: callback<PromptBuilder>().optional(),
    tools: z
      .union([z.array(toolEntrySchema), port<ToolRegistry>("a ToolRegistry", "get", "list")], {
        error: "give a list of tools.",
      })
      .optional(),
    output: z
      .custom<Schema<unknown>>(
        (value) => Object(value) === value && !Array.isArray(value),
        "give a zod schema or a JSON Schema.",
      )
      .optional(),
  }),
);

export const definitionSchema: z.ZodType<Definition> = z.union([z.custom<FlowDefinition>(isFlow), agentSchema], {
  error: "give an agent, or its options.",
});
