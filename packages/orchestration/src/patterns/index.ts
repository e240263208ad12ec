// The entry point `@agent/orchestration/patterns`. Each pattern is a flow's function, written against `PatternContext`.
// The names and inputs of their steps are journalled, so a change to either fails stored runs with `flow_changed`.
export * from "./checks.ts";
export * from "./context.ts";
export * from "./link-fault.ts";
export * from "./pipeline.ts";
export * from "./planner.ts";
export * from "./reflect.ts";
export * from "./round-table.ts";
export * from "./supervisor.ts";
