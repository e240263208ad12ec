/** Durations in milliseconds, by the nearest-rank method. Null when there is nothing to measure. */
export type Percentiles = { p50: number; p90: number; p99: number } | null;

/**
 * What model calls have used. `unpriced` counts the calls whose price or usage is not known, and `costUsd` leaves them
 * out. The tokens and cost of runs include what their guards spent.
 */
export type Spending = {
  modelCalls: number;
  inputTokens: number;
  outputTokens: number;
  costUsd: number;
  unpriced: number;
};

/** Totals for a set of runs. The mean and the percentiles count only the runs that have ended. */
export type RunStats = Spending & {
  runs: number;
  queued: number;
  running: number;
  paused: number;
  done: number;
  failed: number;
  cancelled: number;
  /** The share of all the runs that are done. One that is paused or still going is not. */
  completionRate: number | null;
  meanSteps: number | null;
  latencyMs: Percentiles;
};

/**
 * Totals for runs, by period, agent, model and tool. The overall figures count top-level runs. `agents` also counts
 * child runs, each with only its own spending. A run that was handed over counts for every agent that had it.
 */
export type Stats = RunStats & {
  /**
   * The top-level runs, grouped by when they were queued: oldest period first, with no gaps. Empty unless periods were
   * asked for.
   */
  periods: (RunStats & { from: string })[];
  /** There were more runs than the limit, and only the newest are counted. */
  isPartial: boolean;
  /**
   * Set if there were more runs than `sample`: how many had their journals read. `agents`, `models`, `tools`, `meanSteps`
   * and `latencyMs` then count only those. Of any other run that has an unpriced call, every call is `unpriced`.
   */
  sampled?: number;
  /** The sessions of which some or all runs are left out, because they are damaged. Absent if there are none. */
  damaged?: string[];
  agents: (RunStats & { agent: string })[];
  models: (Spending & { model: string; versions: string[]; failed: number; latencyMs: Percentiles })[];
  tools: {
    tool: string;
    calls: number;
    ok: number;
    failed: number;
    /** The writes of which it is not known whether they happened. */
    unknown: number;
    invalid: number;
    denied: number;
    /** The calls that timed out at least once. Each is also counted by how it ended. */
    timedOut: number;
    /** The share of the `ok`, `failed` and `unknown` calls that are `ok` and never timed out. */
    successRate: number | null;
    durationMs: Percentiles;
  }[];
};
