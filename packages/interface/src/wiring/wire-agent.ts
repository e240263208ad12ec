import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { defaultParser, resolveModel } from "@agent/capability-llm";
import { toolRegistry } from "@agent/capability-tools";
import { type ActionParser, BelayError, isRecord, type Model, type ToolRegistry } from "@agent/contracts";
import { readTextFile } from "@agent/infra";
import type { AgentPlan } from "@agent/orchestration";
import type { AgentOptions } from "../options/agent-options.ts";

export type WiredAgent = AgentPlan & { model: Model; tools: ToolRegistry; parser: ActionParser; secrets: string[] };

/** Turns an agent's options into live parts, and finds now whatever would otherwise fail in the middle of a run. */
export async function wireAgent(options: AgentOptions, baseDir: string): Promise<WiredAgent> {
  const {
    name,
    model,
    instructions = "",
    tools = [],
    settings = {},
    limits = {},
    retry,
    parser = defaultParser,
  } = options;
  const registry = "get" in tools ? tools : toolRegistry(tools);
  for (const tool of registry.list()) await tool.load?.();
  if (isRecord(settings.toolChoice) && !registry.get(settings.toolChoice.name)) {
    const message = `Agent "${name}" must call "${settings.toolChoice.name}" (settings.toolChoice), but has no such tool. Check the name.`;
    throw new BelayError("invalid_config", message);
  }
  return {
    name,
    ...(typeof model === "object" && "generate" in model
      ? { model, secrets: [] }
      : resolveModel(model, process.env, baseDir)),
    instructions: typeof instructions === "object" ? readInstructions(instructions.file, baseDir) : instructions,
    tools: registry,
    settings,
    limits,
    retry: { attempts: 4, baseMs: 500, maxMs: 30_000, ...retry },
    parser,
  };
}

function readInstructions(file: string | { href: string }, baseDir: string): string {
  return readTextFile(
    typeof file === "string" ? resolve(baseDir, file) : fileURLToPath(file.href),
    "instructions file",
  ).trim();
}
