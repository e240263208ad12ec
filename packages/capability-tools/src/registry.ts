import { BelayError, type Tool, type ToolRegistry } from "@agent/contracts";

/** The default registry: the tools by name, in the order given. */
export function toolRegistry(initial: readonly Tool[]): ToolRegistry {
  const tools = new Map<string, Tool>();
  const register = (tool: Tool): void => {
    if (tools.has(tool.name)) {
      throw new BelayError("invalid_config", `Two tools are named "${tool.name}". Rename or remove one of them.`);
    }
    tools.set(tool.name, tool);
  };
  for (const tool of initial) register(tool);
  return { register, get: (name) => tools.get(name), list: () => [...tools.values()] };
}
