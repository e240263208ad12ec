export type {
  AgentPlan,
  FlowPort,
  Instructions,
  ModelChoice,
  ModelPlan,
  RouteContext,
  Step,
} from "./core/agent-plan.ts";
export { withoutAsyncContext } from "./driver/async-contexts.ts";
export type { Concurrency, SlotUse } from "./driver/slots.ts";
export { Engine, type EngineOptions } from "./engine/engine.ts";
export type { EraseMemories } from "./engine/erasure/erasure.ts";
export type { Target as ErasureTarget } from "./engine/erasure/targets.ts";
export { aboutStoredRun } from "./engine/run-errors.ts";
export type { RunHandle } from "./engine/run-handle.ts";
export { artifactReader, readArtifact } from "./features/artifacts/artifacts.ts";
export { type PolicyOptions, policies } from "./features/compaction/policies.ts";
export { withdrawTool } from "./features/pending-calls/withdraw.ts";
export { isOutage } from "./journal/store-failure.ts";
export { checkReplay } from "./replay/check/check-replay.ts";
export { redacted } from "./replay/export.ts";
export { importRecording } from "./replay/import.ts";
export { stateChanges } from "./replay/recording.ts";
export { segmentTo } from "./replay/segment.ts";
