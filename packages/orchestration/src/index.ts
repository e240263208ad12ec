export { type PolicyOptions, policies } from "./context/policies.ts";
export { type Concurrency, Engine } from "./engine/engine.ts";
export type { RunHandle } from "./engine/run-handle.ts";
export type { FlowFunction, FlowPort, Step } from "./flows/port.ts";
export { artifactReader, readArtifact } from "./journal/artifacts.ts";
export type { AgentPlan, Instructions, Lineup, ModelPlan, RouteContext } from "./journal/manifest.ts";
export { withdrawTool } from "./machine/withdraw.ts";
