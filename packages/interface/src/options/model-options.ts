import { type Models, modelsOrRouterSchema } from "@agent/capability-llm";
import type { RouteContext } from "@agent/orchestration";

/** An agent's model: one model, a list with fallbacks, or a function that chooses either for each run. */
export type ModelOption = Models | ((run: RouteContext) => Models);

export const modelSchema = modelsOrRouterSchema<ModelOption>();
