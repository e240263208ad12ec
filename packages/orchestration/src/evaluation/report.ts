import type { Attempt, Json, Outcome, Usage } from "@agent/contracts";

/** One run of a task. `problems` is empty if it passed. */
export type Trial = {
  runId: string;
  pass: boolean;
  problems: string[];
  /** The trial failed because a model or a judge could not be used, which says nothing about the agent's quality. */
  outage?: true;
  status: Outcome["status"];
  output?: Json;
  calls: Attempt["calls"];
  steps: number;
  durationMs: number;
  usage: Usage;
};

export type TaskResult = { id: string; line: number; input: string; tags: string[]; trials: Trial[] };

/** `interval` is the 95% Wilson interval. Tokens and cost are totals, without the judge's. */
export type Summary = {
  tasks: number;
  trials: number;
  passed: number;
  successRate: number;
  interval: [number, number];
  meanSteps: number;
  inputTokens: number;
  outputTokens: number;
  costUsd: number | null;
};

/**
 * A report set against a baseline, on the tasks that both have. `p` is the chance that luck alone would give so uneven
 * a split between `regressed` and `improved`.
 */
export type Comparison = {
  label: string;
  shared: number;
  baseline: Summary;
  current: Summary;
  regressed: string[];
  improved: string[];
  p: number;
  isRegression: boolean;
};

/**
 * The result of an evaluation. Users save it as a baseline, so a change to this type is a change of stored format.
 * `modelVersions` lists, by model, the versions that its vendor reported.
 */
export type Report = {
  format: "belay-eval";
  version: 1;
  dataset: string;
  agent: string;
  at: string;
  modelVersions: Record<string, string[]>;
  warnings: string[];
  summary: Summary;
  comparison?: Comparison;
  tasks: TaskResult[];
};

export function passRate({ trials }: Pick<TaskResult, "trials">): number {
  return trials.filter(({ pass }) => pass).length / trials.length;
}

export function summaryOf(tasks: readonly TaskResult[]): Summary {
  const trials = tasks.flatMap((task) => task.trials);
  const total = (of: (trial: Trial) => number): number => trials.reduce((sum, trial) => sum + of(trial), 0);
  const passed = total(({ pass }) => Number(pass));
  const successRate = passed / trials.length;
  return {
    tasks: tasks.length,
    trials: trials.length,
    passed,
    successRate,
    // Repeats of one task are not independent, so it is the tasks that count as the sample.
    interval: wilson(successRate, tasks.length),
    meanSteps: total(({ steps }) => steps) / trials.length,
    inputTokens: total(({ usage }) => usage.inputTokens),
    outputTokens: total(({ usage }) => usage.outputTokens),
    costUsd: trials.some(({ usage }) => usage.costUsd === null) ? null : total(({ usage }) => usage.costUsd ?? 0),
  };
}

function wilson(rate: number, size: number): [number, number] {
  const z = 1.959964;
  const middle = rate + (z * z) / (2 * size);
  const spread = z * Math.sqrt((rate * (1 - rate)) / size + (z * z) / (4 * size * size));
  const scale = 1 + (z * z) / size;
  return [rate === 0 ? 0 : (middle - spread) / scale, rate === 1 ? 1 : (middle + spread) / scale];
}

export function percent(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}
