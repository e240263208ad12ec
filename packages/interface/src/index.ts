// The public API of belay-agent. A released name can never be taken back, so add one only when users need it.

export type { ModelConfig } from "@agent/capability-llm";
export { fromAiSdk } from "@agent/capability-llm";
export { builtins, mcp, type ToolOptions, tool } from "@agent/capability-tools";
export type {
  ActionParser,
  Answer,
  Attempt,
  Batch,
  Caller,
  ContentPart,
  ContextPolicy,
  ContextView,
  CredentialRef,
  CredentialRequest,
  Dispatcher,
  Embedder,
  Erased,
  EraseOptions,
  Evaluation,
  Evaluator,
  ExecuteOptions,
  ExecutionResult,
  Executor,
  GenerateOptions,
  HookContext,
  Host,
  Improver,
  Interrupt,
  InterruptInfo,
  Json,
  Limits,
  Logger,
  LongTermMemory,
  Memory,
  Message,
  Middleware,
  Model,
  ModelReply,
  ModelRequest,
  NewMemory,
  Observer,
  Outcome,
  Part,
  PromptBuilder,
  Reconciliation,
  Recording,
  RunAction,
  RunCheck,
  RunEvent,
  RunInfo,
  RunNode,
  RunOptions,
  RunStatus,
  SessionInfo,
  Stats,
  Store,
  TaskError,
  TaskUnit,
  Tool,
  ToolContext,
  ToolRegistry,
  ToolSource,
  Usage,
  User,
  Verdict,
  Verification,
} from "@agent/contracts";
export { BelayError, ToolError } from "@agent/contracts";
export { openStore } from "@agent/infra";
export type { RunHandle } from "@agent/orchestration";
export type { TableResult } from "@agent/orchestration/patterns";
export * as z from "zod";
export { type Agent, agent } from "./agent.ts";
export { loadConfig } from "./config/load-config.ts";
export { evaluators } from "./evaluators/evaluators.ts";
export { type Flow, flow } from "./flow.ts";
export type { FlowContext } from "./flows/flow-context.ts";
export { guards } from "./guards/guards.ts";
export type { AgentOptions } from "./options/agent-options.ts";
export type { Input } from "./options/run-input.ts";
export type { RuntimeOptions } from "./options/runtime-options.ts";
export { pipeline, planner, reflect, roundTable, supervisor } from "./patterns.ts";
export { createRuntime, type Runtime, type TypedRuntime } from "./runtime.ts";
