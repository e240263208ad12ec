import { hash } from "node:crypto";
import {
  canonicalJson,
  isRecord,
  type Json,
  messageOf,
  type TaskOutput,
  type Tool,
  ToolError,
  type ToolRegistry,
} from "@agent/contracts";
import { readArguments } from "./arguments/read-arguments.ts";

const mostProblems = 10;

/** Throws a `ToolError` that lists the tools there are. */
export function findTool(registry: ToolRegistry, name: string): Tool {
  const tool = registry.get(name);
  if (tool) return tool;
  const names = registry.list().map((known) => known.name);
  const next = names.length === 0 ? "You have no tools: answer in text." : `The tools are: ${names.join(", ")}.`;
  throw new ToolError(`There is no tool named ${JSON.stringify(name.slice(0, 100))}. ${next}`, {
    code: "unknown_tool",
  });
}

/** Converts and validates a call's arguments. Throws a `ToolError` that tells the model exactly what was wrong. */
export async function prepareCall(tool: Tool, text: string): Promise<TaskOutput> {
  let input: Json;
  try {
    input = readArguments(text, tool.inputSchema);
  } catch (error) {
    throw invalid(tool, [`they are not valid JSON: ${messageOf(error)}`]);
  }
  const value = await validated(tool, input);
  const key = tool.key ? String(tool.key(value)) : canonicalJson(input);
  const identity = hash("sha256", `${tool.name}\n${key}`, "base64url").slice(0, 22);
  return { type: "prepared", input, effect: tool.effect, timeoutMs: tool.timeoutMs, identity };
}

/** The value that the tool's `execute` is given. */
export async function validated(tool: Tool, input: Json): Promise<unknown> {
  if (!isRecord(input)) throw invalid(tool, ["they must be a JSON object"]);
  let problems: string[];
  try {
    const validation = await tool.validate(input);
    if (validation.ok) return validation.value;
    problems = validation.problems;
  } catch (error) {
    problems = [messageOf(error)];
  }
  throw invalid(tool, problems);
}

function invalid(tool: Tool, problems: string[]): ToolError {
  const more = problems.length > mostProblems ? `; and ${problems.length - mostProblems} more` : "";
  const list = problems.slice(0, mostProblems).join("; ");
  const message = `The arguments for ${tool.name} are wrong: ${list}${more}. Nothing ran. Call it again with them corrected.`;
  return new ToolError(message, { code: "invalid_arguments" });
}
