import type { Answer, Json, Outcome, RunInfo, RunNode, RunOptions } from "@agent/contracts";
import type { Report } from "./report.ts";

/** One task of a data set. Most fields are the data set's own, which the manual describes. */
export type Task = Pick<RunOptions, "data" | "scope" | "user"> & {
  id: string;
  line: number;
  /** A hash of the task's row. Run ids are made from it, so an edited task is run afresh. */
  digest: string;
  input: Json;
  /** The text of the input's last message, for the report. */
  inputText: string;
  tags: string[];
  status: "done" | "paused" | "failed";
  approve?: boolean;
  reply?: Json;
  mocks: Record<string, Json>;
  /** The tools that the task's checks name, so that a misspelt one can be reported. */
  checkedTools: string[];
  /** Whether there is anything to check besides the run's status. */
  hasChecks: boolean;
};

/** A stored run. */
export type Run = { info(): Promise<RunInfo>; explain(): Promise<RunNode>; outcome(): Promise<Outcome<Json>> };

/** Starts and continues runs. Starting a run id that exists continues that run, or gives how it ended. */
export type Runner = {
  start(agent: string, input: unknown, options: RunOptions): Promise<Run>;
  resume(runId: string): Promise<Run>;
  answer(interruptId: string, answer: Answer): Promise<Run>;
};

/** What an evaluation runs on. */
export type Bench = {
  /** Has `agent`, the one that is evaluated. */
  runner: Runner;
  agent: string;
  /** Has the flow `checksFlowName`, and none of the agent's guards, which a task's hostile input would trip. */
  checker: Runner;
  /** Whether this goes on from an evaluation that was cut off, and the model versions of the last that finished. */
  ledger: { isResumed: boolean; modelVersions: Report["modelVersions"] };
  /** The tools of the listed agents, as they are now. */
  toolNames(): string[];
};
