/** Durations in milliseconds, by the nearest-rank method. Null when there is nothing to measure. */
export type Percentiles = { p50: number; p90: number; p99: number } | null;

/**
 * What model calls have used. `unpriced` counts the calls whose price or usage is not known, and `costUsd` leaves them
 * out.
 */
export type Spending = {
  modelCalls: number;
  inputTokens: number;
  outputTokens: number;
  costUsd: number;
  unpriced: number;
};

/** Totals for a set of runs. Rates, means and percentiles count only the runs that have ended. */
export type RunStats = Spending & {
  runs: number;
  done: number;
  failed: number;
  cancelled: number;
  completionRate: number | null;
  meanSteps: number | null;
  latencyMs: Percentiles;
};

/**
 * Totals for runs, by period, agent, model and tool. The overall figures count top-level runs. `agents` also counts
 * child runs, each with only its own spending.
 */
export type Stats = RunStats & {
  /**
   * The top-level runs, grouped by when they were queued: oldest period first, with no gaps. Empty unless periods were
   * asked for.
   */
  periods: (RunStats & { from: string })[];
  /** There were more runs than the limit, and only the newest are counted. */
  isPartial: boolean;
  /** The sessions of which some or all runs are left out, because they are damaged. Absent if there are none. */
  damaged?: string[];
  agents: (RunStats & { agent: string })[];
  models: (Spending & { model: string; versions: string[]; failed: number; latencyMs: Percentiles })[];
  /** Totals for each tool. `successRate` counts only the calls that ran and have ended. */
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
