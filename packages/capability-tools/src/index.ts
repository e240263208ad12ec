export { parseExact } from "./arguments/exact-json.ts";
export { readReply } from "./arguments/read-reply.ts";
export { askPerson } from "./builtins/ask-person.ts";
export { toolRegistry } from "./registry.ts";
export type { Schema } from "./schemas/input-schema.ts";
export { outputSchemaOf } from "./schemas/output-schema.ts";
export { type ToolOptions, tool } from "./tool.ts";
export { executeToolTask } from "./tool-executor.ts";
