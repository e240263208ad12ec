// The entry point `@agent/orchestration/evaluation`: running a data set's tasks, scoring them, and comparing two reports.
export { assertShared, type Baseline, compared } from "./compare.ts";
export type * from "./ports.ts";
export * from "./report.ts";
export { checksFlowName, checkTrial } from "./run-trial.ts";
export { runTrials, type Schedule, trialsOf } from "./run-trials.ts";
