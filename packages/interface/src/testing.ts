// The public API of belay-agent/testing.
export { type ScriptedModel, type ScriptStep, scriptedModel } from "@agent/capability-llm/testing";
export { describeMemory, describeStore } from "@agent/infra/testing";
export { assertReplay } from "./testing/assert-replay.ts";
export { type CrashScenario, crashTest } from "./testing/crash-test.ts";
