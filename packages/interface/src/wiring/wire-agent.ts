import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { outputSchemaOf, toolRegistry } from "@agent/capability-tools";
import { BelayError, isRecord, messageOf, type OutputSchema, type ToolRegistry } from "@agent/contracts";
import { readTextFile } from "@agent/infra";
import { type AgentPlan, withdrawTool } from "@agent/orchestration";
import type { AgentOptions } from "../options/agent-options.ts";
import type { ModelFactory } from "./model-factory.ts";
import { type WiredModels, wireModels } from "./wire-models.ts";

export type WiredAgent = AgentPlan &
  WiredModels &
  Pick<AgentOptions, "approvals" | "approvalTimeoutMs"> & { tools: ToolRegistry; output?: OutputSchema };

/** Turns an agent's options into live parts, and finds now whatever would otherwise fail in the middle of a run. */
export async function wireAgent(options: AgentOptions, baseDir: string, factory: ModelFactory): Promise<WiredAgent> {
  const { name, instructions = "", tools = [], settings = {}, limits = {}, retry } = options;
  const registry = "get" in tools ? tools : toolRegistry(tools);
  for (const tool of registry.list()) await tool.load?.();
  if (isRecord(settings.toolChoice) && !registry.get(settings.toolChoice.name)) {
    const message = `Agent "${name}" must call "${settings.toolChoice.name}" (settings.toolChoice), but has no such tool. Check the name.`;
    throw new BelayError("invalid_config", message);
  }
  assertToolNames(options, registry);
  return {
    name,
    approvals: options.approvals,
    approvalTimeoutMs: options.approvalTimeoutMs,
    ...(await wireModels(options, factory)),
    output: await outputOf(options),
    instructions: typeof instructions === "object" ? readInstructions(instructions.file, baseDir) : instructions,
    tools: registry,
    settings,
    limits,
    retry: { attempts: 4, baseMs: 500, maxMs: 30_000, ...retry },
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

function assertToolNames({ name, approvals = {} }: AgentOptions, registry: ToolRegistry): void {
  if (registry.get(withdrawTool.name)) {
    throw new BelayError(
      "invalid_config",
      `Agent "${name}" has a tool named "${withdrawTool.name}", a name that Belay uses. Rename it.`,
    );
  }
  // A misspelt name would leave the real tool unguarded.
  const stray = Object.keys(approvals).find((tool) => !registry.get(tool));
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
