export { executeModelTask } from "./model-executor.ts";
export { defaultParser } from "./parsing/default-parser.ts";
export { providerNames, resolveModel } from "./resolve-model.ts";
