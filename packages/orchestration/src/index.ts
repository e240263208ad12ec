export { type Concurrency, Engine } from "./engine/engine.ts";
export type { RunHandle } from "./engine/run-handle.ts";
export type { AgentPlan, Instructions, Lineup, ModelPlan, RouteContext } from "./journal/manifest.ts";
export { withdrawTool } from "./machine/withdraw.ts";
