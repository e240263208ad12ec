export { toolRegistry } from "./registry.ts";
export { type ToolOptions, tool } from "./tool.ts";
export { executeToolTask } from "./tool-executor.ts";
