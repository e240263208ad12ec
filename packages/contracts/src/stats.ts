/** By nearest rank, in milliseconds. Null when there is nothing to measure. */
export type Percentiles = { p50: number; p90: number; p99: number } | null;

/** `costUsd` leaves out the `unpriced` calls, whose price or usage is not known. */
export type Spending = {
  modelCalls: number;
  inputTokens: number;
  outputTokens: number;
  costUsd: number;
  unpriced: number;
};

/** Rates, means and percentiles are of the runs that have ended. */
export type RunStats = Spending & {
  runs: number;
  done: number;
  failed: number;
  cancelled: number;
  completionRate: number | null;
  meanSteps: number | null;
  latencyMs: Percentiles;
};

/** The top level counts top-level runs. `agents` counts children too, each with its own spending alone. */
export type Stats = RunStats & {
  /** The top-level runs by when they were queued, oldest first, with no gaps. Empty unless asked for. */
  periods: (RunStats & { from: string })[];
  /** There were more runs than the limit, and only the newest are counted. */
  isPartial: boolean;
  agents: (RunStats & { agent: string })[];
  models: (Spending & { model: string; versions: string[]; failed: number; latencyMs: Percentiles })[];
  /** `successRate` is of the calls that ran and have ended. */
  tools: {
    tool: string;
    calls: number;
    ok: number;
    failed: number;
    invalid: number;
    denied: number;
    successRate: number | null;
    durationMs: Percentiles;
  }[];
};
