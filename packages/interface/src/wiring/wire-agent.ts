import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import {
  type CheckedServers,
  delegateTool,
  factsSchema,
  handoffTool,
  mcpServers,
  memoryTasks,
  memoryTools,
  outputSchemaOf,
  readServersFile,
  type Schema,
  toolRegistry,
} from "@agent/capability-tools";
import {
  BelayError,
  isNamedBy,
  isRecord,
  type Json,
  type LongTermMemory,
  messageOf,
  type OutputSchema,
  type Secrets,
  type Tool,
} from "@agent/contracts";
import { readTextFile } from "@agent/infra";
import { type AgentPlan, policies, withdrawTool } from "@agent/orchestration";
import { type AgentOptions, type Member, nameOf } from "../options/agent-options.ts";
import type { ContextOptions } from "../options/context-options.ts";
import { membersOf } from "../options/members.ts";
import { interpolate } from "../options/variables.ts";
import type { AgentParts } from "./agent-capabilities.ts";
import { AgentTools } from "./agent-tools.ts";
import type { ModelFactory } from "./model-factory.ts";
import type { Sources } from "./sources.ts";
import { assertDenials, type Guards, wireGuards } from "./wire-guards.ts";
import { wireModels } from "./wire-models.ts";
import { wireTools } from "./wire-tools.ts";

export type WiredAgent = AgentPlan & {
  tools: AgentTools;
  /** Whether customers see the calls of the agent's tool of this name. */
  shows(tool: string): boolean;
};

/** What all of a runtime's agents share. */
export type Shared = {
  baseDir: string;
  factory: ModelFactory;
  memory: LongTermMemory;
  artifactReader: Tool;
  sources: Sources;
  secrets: Secrets;
  guards: Guards;
  /** Also for an agent that has not been wired yet. */
  describe(name: string): { name: string; description?: string; isFlow?: boolean; input?: Schema<unknown> };
  /** Throws unless the data of a flow's run suits a child that the flow does not list. */
  assertSuits(flow: string, child: Member, data: Json | undefined): Promise<void>;
  /** Wires the agent and its members, and gives those of them that the runtime does not have. */
  bring(member: Member): Promise<ReadonlyMap<string, AgentPlan>>;
};

export const defaultRetry = { attempts: 4, baseMs: 500, maxMs: 30_000 };

/** Turns an agent's options into live parts, and finds now whatever would otherwise fail in the middle of a run. */
export async function wireAgent(options: AgentOptions, shared: Shared): Promise<WiredAgent> {
  const { baseDir, factory, artifactReader } = shared;
  const { name, instructions = "", settings = {}, limits = {}, retry } = options;
  // Validation has made an object of it.
  const { model: forSummaries, policy = "tiered", ...context } = (options.context ?? {}) as ContextOptions;
  const { recall = false, per } = isRecord(options.memory) ? options.memory : {};
  const hasMemoryTools = options.memory === true || (options.memory && options.memory.tools !== false);
  const registry = await AgentTools.of(options, shared.sources, {
    listed: hasMemoryTools ? memoryTools(shared.memory, per) : [],
    unlisted: [artifactReader],
    reserved: [withdrawTool.name],
  });
  const { workers = [], handoffs = [] } = options;
  // Those that are given in place were checked with the agent.
  const servers = (options.mcpServers ?? {}) as CheckedServers | string;
  await registry.add([
    ...mcpServers(
      typeof servers === "string" ? await readServersFile(resolve(baseDir, servers), interpolate) : servers,
    ),
    ...workers.map((one) => delegateTool(shared.describe(nameOf(one)))),
    ...handoffs.map((one) => handoffTool(shared.describe(nameOf(one)))),
  ]);
  if (isRecord(settings.toolChoice) && !registry.mayHave(settings.toolChoice.name)) {
    const message = `Agent "${name}" must call "${settings.toolChoice.name}" (settings.toolChoice), but has no such tool. Check the name.`;
    throw new BelayError("invalid_config", message);
  }
  assertApprovals(options, registry);
  const own = await wireGuards(options, factory);
  assertDenials(`agent "${name}"`, own.permissions, registry.list(), (tool) => registry.mayList(tool));
  const rules = [...own.permissions, ...shared.guards.permissions];
  const { approvals, approvalTimeoutMs, allowAfterUntrusted: allowed = [] } = options;
  const allowAfterUntrusted = (tool: string): boolean => isNamedBy(allowed, tool);
  const { credentials } = shared.sources.host;
  const toolset = { approvals, approvalTimeoutMs, allowAfterUntrusted, secrets: shared.secrets, credentials };
  const { modelFor, ...models } = await wireModels(options, forSummaries, factory);
  const memory = options.memory ? await memoryOf(memoryTasks(shared.memory, per)) : undefined;
  const output = await outputOf(options);
  return {
    name,
    middleware: [...own.middleware, ...shared.guards.middleware],
    members: membersOf(options).map(nameOf),
    ...wireTools(registry, { name, settings: toolset, rules, modelFor, output, memory }),
    approvalTimeoutMs,
    ...models,
    context: {
      policy: typeof policy === "string" ? policies[policy](context) : policy,
      compactAtTokens: context.compactAtTokens,
      maxAttachmentBytes: context.maxAttachmentBytes,
      options: { policy: typeof policy === "string" ? policy : "custom", ...context },
    },
    prompt: options.prompt,
    artifactReader,
    memory: memory && { recall: recall === true ? 5 : Number(recall), facts: memory.answer.schema },
    output,
    instructions: typeof instructions === "object" ? readInstructions(instructions.file, baseDir) : instructions,
    tools: registry,
    shows: (tool) => registry.shows(tool) || isNamedBy(options.visibleTools ?? [], tool),
    settings,
    limits,
    retry: { ...defaultRetry, ...retry },
  };
}

async function outputOf({ name, output }: AgentOptions): Promise<OutputSchema | undefined> {
  try {
    return output && (await outputSchemaOf(output));
  } catch (cause) {
    throw new BelayError("invalid_config", `The output schema of agent "${name}" is not valid: ${messageOf(cause)}.`, {
      cause,
    });
  }
}

async function memoryOf(tasks: Tool[]): Promise<AgentParts["memory"]> {
  return { tools: toolRegistry(tasks), answer: await outputSchemaOf(factsSchema) };
}

function assertApprovals({ name, approvals = {} }: AgentOptions, registry: AgentTools): void {
  // A misspelt name would leave the real tool unguarded.
  const stray = Object.keys(approvals).find((tool) => !registry.mayHave(tool));
  if (stray === undefined) return;
  const known = registry.list().map((tool) => tool.name);
  const message = `The approvals of agent "${name}" name "${stray}", which is not one of its tools (${known.join(", ") || "it has none"}). Check the name.`;
  throw new BelayError("invalid_config", message);
}

function readInstructions(file: string | { href: string }, baseDir: string): string {
  return readTextFile(
    typeof file === "string" ? resolve(baseDir, file) : fileURLToPath(file.href),
    "instructions file",
  ).trim();
}
