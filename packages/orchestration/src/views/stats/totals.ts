import type { Percentiles, ResourceUsage, RunStats, RunStatus, Spending, Stats, Usage } from "@agent/contracts";
import type { CallFact, ChargeFact, ModelFact, RunFact } from "./read-facts.ts";

/** Totals of one kind, for each name that has been asked for. */
export class TotalsBy<Totals> {
  readonly #all = new Map<string, Totals>();
  readonly #Kind: new () => Totals;

  constructor(Kind: new () => Totals) {
    this.#Kind = Kind;
  }

  of(name: string): Totals {
    const totals = this.#all.get(name) ?? new this.#Kind();
    this.#all.set(name, totals);
    return totals;
  }

  sorted(): [string, Totals][] {
    return [...this.#all.keys()].sort().map((name) => [name, this.of(name)]);
  }
}

export class RunTotals {
  runs = 0;
  readonly #statuses = { queued: 0, running: 0, paused: 0, done: 0, failed: 0, cancelled: 0 };
  readonly #spending = nothingSpent();
  /** Of the runs that have ended, and whose journals were read. */
  readonly #ended = { steps: 0, latencies: [] as number[] };

  /** Counts a run by its index row alone. */
  addRow(status: RunStatus, usage: Usage): void {
    this.#count(status);
    spend(this.#spending, usage.modelCalls, usage);
  }

  add(fact: RunFact | ModelFact | ChargeFact): void {
    if (fact.type === "run") this.#addRun(fact);
    else spend(this.#spending, fact.type === "model" ? 1 : 0, fact.usage);
  }

  result(): RunStats {
    const { steps, latencies } = this.#ended;
    return {
      runs: this.runs,
      ...this.#statuses,
      completionRate: ratio(this.#statuses.done, this.runs),
      meanSteps: ratio(steps, latencies.length),
      latencyMs: percentiles(latencies),
      ...this.#spending,
    };
  }

  #addRun({ status, steps, activeMs }: RunFact): void {
    this.#count(status);
    if (!/^(done|failed|cancelled)$/.test(status)) return;
    this.#ended.steps += steps;
    this.#ended.latencies.push(activeMs);
  }

  #count(status: RunStatus): void {
    this.runs++;
    if (status in this.#statuses) this.#statuses[status]++;
  }
}

export class ModelTotals {
  readonly #versions = new Set<string>();
  readonly #spending = nothingSpent();
  readonly #latencies: number[] = [];
  #failed = 0;

  add({ modelVersion, usage, error }: ModelFact): void {
    spend(this.#spending, 1, usage);
    if (modelVersion !== undefined) this.#versions.add(modelVersion);
    if (usage && !error) this.#latencies.push(usage.durationMs);
    // A call that was stopped with its run is no failure of the model.
    if (error && error.code !== "cancelled") this.#failed++;
  }

  result(): Omit<Stats["models"][number], "model"> {
    const versions = [...this.#versions].sort();
    return { versions, ...this.#spending, failed: this.#failed, latencyMs: percentiles(this.#latencies) };
  }
}

export class ToolTotals {
  readonly #counts = { calls: 0, ok: 0, failed: 0, unknown: 0, invalid: 0, denied: 0, timedOut: 0 };
  readonly #durations: number[] = [];
  #okInTime = 0;

  add({ status, hasTimedOut, durationMs }: CallFact): void {
    const counts = this.#counts;
    counts.calls++;
    if (status === "error") counts.failed++;
    else if (status === "ok" || status === "unknown" || status === "invalid" || status === "denied") counts[status]++;
    if (hasTimedOut) counts.timedOut++;
    else if (status === "ok") this.#okInTime++;
    if (durationMs !== undefined) this.#durations.push(durationMs);
  }

  result(): Omit<Stats["tools"][number], "tool"> {
    const { ok, failed, unknown } = this.#counts;
    const successRate = ratio(this.#okInTime, ok + failed + unknown);
    return { ...this.#counts, successRate, durationMs: percentiles(this.#durations) };
  }
}

function nothingSpent(): Spending {
  return { modelCalls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0, unpriced: 0 };
}

function spend(total: Spending, modelCalls: number, usage: Usage | Partial<ResourceUsage> = {}): void {
  total.modelCalls += modelCalls;
  total.inputTokens += usage.inputTokens ?? 0;
  total.outputTokens += usage.outputTokens ?? 0;
  if (typeof usage.costUsd === "number") total.costUsd += usage.costUsd;
  else total.unpriced += modelCalls;
}

function percentiles(values: readonly number[]): Percentiles {
  const sorted = Float64Array.from(values).sort();
  const rank = (percent: number): number => sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? 0;
  return sorted.length === 0 ? null : { p50: rank(50), p90: rank(90), p99: rank(99) };
}

function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}
