import { type Parser, parserSchema } from "@agent/capability-llm";
import { type McpServers, mcpServersOption, type Schema } from "@agent/capability-tools";
import type {
  ApprovalRule,
  Host,
  Limits,
  ModelSettings,
  PromptBuilder,
  RetryPolicy,
  ToolRegistry,
} from "@agent/contracts";
import { amount, callback, count, flag, identifier, limitsSchema, positive } from "@agent/contracts/options";
import type { Instructions } from "@agent/orchestration";
import * as z from "zod";
import { type AgentMemory, agentMemorySchema, type ContextOptions, contextSchema } from "./context-options.ts";
import { allOptional, optionalFields } from "./fields.ts";
import { type GuardOptions, guardOptions, toolNames } from "./guard-options.ts";
import { type ModelOption, modelSchema } from "./model-options.ts";
import { type ToolEntry, type ToolRecord, toolsSchema } from "./tool-entries.ts";

/** A path, or a file `URL`. */
export type FilePath =
  | string
  | {
      /** The URL as text. */
      href: string;
    };

type InstructionsFile = {
  /** The file that holds the instructions. A relative path starts at `baseDir`. */
  file: FilePath;
};

/** The options of `agent`, and of an entry of `agents` in a config. */
export interface AgentOptions<Output = unknown> extends GuardOptions {
  /** Identifies the agent in a runtime and in its stored runs, so keep it the same between deploys. */
  name: string;
  /** What the agent is for. Other agents are shown this when they can give it tasks. */
  description?: string;
  /**
   * `provider/id`, `local`, `auto`, a config or a model. A list gives fallbacks, in order, and a function chooses for
   * each run.
   */
  model: ModelOption;
  /** The system prompt: text, a file that is read at start, or a function of the run's `user`, `data` and `scope`. */
  instructions?: Instructions | InstructionsFile;
  /** A zod schema or a JSON Schema that a run's `data` must fit, or the run does not start. Default: any JSON. */
  data?: Schema<unknown>;
  /**
   * What the model may call: tools, built-ins and MCP servers, the AI SDK's tools by name, or a registry of your own.
   * Default: none.
   */
  tools?: readonly ToolEntry[] | ToolRecord | ToolRegistry;
  /** MCP servers by name, as other clients write them, or the path of a JSON file that holds them. */
  mcpServers?: McpServers | string;
  /** Agents that this one can give tasks to. Each becomes a tool of its own name, which takes `{ task }`. */
  workers?: readonly Member[];
  /** Agents that this one can hand the conversation to. Each becomes a tool named `transfer_to_<name>`. */
  handoffs?: readonly Member[];
  /** By tool name, a rule that replaces that tool's own `needsApproval`: true, false or a function of its input. */
  // biome-ignore lint/suspicious/noExplicitAny: each rule takes its own tool's input, which the name does not tell
  approvals?: Record<string, ApprovalRule<any>>;
  /** An approval that has no answer for this long counts as denied, unless its tool sets a time. Default: none. */
  approvalTimeoutMs?: number;
  /** Tools that need no approval merely because the conversation holds an untrusted result. `*` stands for any text. */
  allowAfterUntrusted?: readonly string[];
  /** Tools whose arguments and results customers see, besides those that are `visible` themselves. `*` stands for any text. */
  visibleTools?: readonly string[];
  /** Sent with each request: `temperature`, `maxOutputTokens`, `toolChoice` and the vendor's own `extraParams`. */
  settings?: ModelSettings;
  /** Bounds on each run. Default: 10 steps, 3 corrections and a depth of 5. */
  limits?: Limits;
  /**
   * How a transient failure is tried again. Default: 4 `attempts`, waiting from a `baseMs` of 500 up to a `maxMs` of
   * 30,000.
   */
  retry?: Partial<RetryPolicy>;
  /** A zod schema or a JSON Schema for the final answer, which is then a value and not text. */
  output?: Schema<Output>;
  /**
   * How the model's replies are read: `auto` (the default), `native`, `react` for a model with no tool support, or
   * your own parser.
   */
  parser?: Parser;
  /** How a long conversation is kept within the model's window: a policy, or options. Default: the `tiered` policy. */
  context?: ContextOptions | ContextOptions["policy"];
  /** A pure function that can change each step's request before it is sent. */
  prompt?: PromptBuilder;
  /** Gives the agent long-term memory, through the tools remember, recall and forget. Default: off. */
  memory?: AgentMemory;
}

/** What `flow` makes of its options. `body` takes the place of a model. */
export interface FlowDefinition<Output = unknown>
  extends Pick<AgentOptions, "name" | "description" | "data" | "middleware" | "retry" | "approvalTimeoutMs"> {
  /** Bounds on each run, its children included. Here `steps` counts the flow's steps, and is 1,000 by default. */
  limits?: Limits;
  /** A zod schema or a JSON Schema that the input must fit. The input may then be a value. Default: text. */
  input?: Schema<unknown>;
  /** Never set. It only carries the type of the output. */
  output?: Schema<Output>;
  /** The flow's function. Only a runtime calls it. */
  body(input: never, context: never): unknown;
  /** The agents that the flow is known to run. */
  agents?: readonly Member[];
  /** Set-up that a runtime awaits when it starts. */
  load?(host: Host): Promise<void>;
}

/** An agent, a flow or a pattern. */
export type Definition<Output = unknown> = AgentOptions<Output> | FlowDefinition<Output>;

/** An agent, a flow or a pattern, or the name of one that the runtime has. */
export type Member<Output = unknown> = string | Definition<Output>;

export function isFlow(value: unknown): value is FlowDefinition {
  return typeof Object(value).body === "function";
}

export const nameOf = (member: Member): string => (typeof member === "string" ? member : member.name);

/** Checks only a member's name. The rest of a definition is checked by `gatherAgents`, when a runtime starts. */
export const memberSchema = z.custom<Member>(
  (value) => identifier.safeParse(typeof value === "string" ? value : Object(value).name).success,
  "give an agent, or the name of one.",
);

const filePath = z.union([z.string().min(1), z.custom<FilePath>((value) => value instanceof URL)], {
  error: "give a path.",
});

/** The schemas of the agent's options that a profile can override. */
export const overridableOptions = allOptional({
  model: modelSchema,
  parser: parserSchema,
  context: contextSchema,
  memory: agentMemorySchema,
  instructions: z.union([z.string(), callback<Exclude<Instructions, string>>(), z.strictObject({ file: filePath })], {
    error: "give text, { file: path } or a function.",
  }),
  settings: optionalFields({
    temperature: amount,
    maxOutputTokens: count,
    toolChoice: z.union([z.enum(["auto", "none", "required"]), z.strictObject({ name: z.string() })], {
      error: "this must be auto, none, required or { name }.",
    }),
    extraParams: z.record(z.string(), z.json()),
  }),
  approvals: z.record(
    z.string(),
    z.union([flag, callback<() => boolean>()], { error: "give true, false or a function." }),
  ),
  approvalTimeoutMs: positive,
  limits: limitsSchema,
  retry: optionalFields({ attempts: count, baseMs: amount, maxMs: amount }),
});

export const anySchema = z.custom<Schema<unknown>>(
  (value) => Object(value) === value && !Array.isArray(value),
  "give a zod schema or a JSON Schema.",
);

/** The schemas of the agent's options that no profile can override. */
const fixedOptions = allOptional({
  mcpServers: mcpServersOption,
  workers: z.array(memberSchema),
  handoffs: z.array(memberSchema),
  allowAfterUntrusted: toolNames,
  visibleTools: toolNames,
  prompt: callback<PromptBuilder>(),
  tools: toolsSchema,
  data: anySchema,
  output: anySchema,
});

/** An agent or a flow can be given wherever its options can, as in `agent({ ...support, model })`. */
export function withoutMethods(value: unknown): unknown {
  if (typeof Object(value).asTool !== "function") return value;
  const { run: _, asTool: __, ...options } = value as { run: unknown; asTool: unknown };
  return options;
}

/** A new option goes in `AgentOptions`, and in `overridableOptions` or `fixedOptions`. The compiler asks for both. */
export const agentSchema: z.ZodType<AgentOptions> = z.preprocess(
  withoutMethods,
  z.strictObject({
    name: identifier,
    description: z.string().optional(),
    ...overridableOptions,
    ...guardOptions,
    model: modelSchema,
    ...fixedOptions,
  } satisfies Record<keyof AgentOptions, z.ZodType>),
);
