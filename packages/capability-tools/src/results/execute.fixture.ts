import { toolRegistry } from "../registry.ts";
import { attemptTask } from "../task.fixture.ts";
import { tool } from "../tool.ts";

/** One attempt at a write that `execute` carries out. */
export function attemptWith(execute, options = {}) {
  const tools = toolRegistry([tool({ name: "t", description: "d", execute })]);
  return attemptTask("execute", { tool: "t", arguments: "{}" }, { tools }, options);
}
