export { executeModelTask } from "./model-executor.ts";
export { defaultParser } from "./parsing/default-parser.ts";
export { resolveModel } from "./resolve-model.ts";
