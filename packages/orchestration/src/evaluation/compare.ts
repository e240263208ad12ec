import { BelayError } from "@agent/contracts";
import { passRate, type Report, summaryOf } from "./report.ts";

/** The part of an earlier report that a comparison reads. */
export type Baseline = Pick<Report, "tasks" | "modelVersions">;

/** Throws unless the baseline has a score for at least one of these tasks. `label` names it in the error. */
export function assertShared(tasks: readonly { id: string }[], baseline: Baseline, label: string): void {
  const ids = new Set(tasks.map(({ id }) => id));
  const shared = baseline.tasks.filter(({ id }) => ids.has(id));
  if (shared.length === 0)
    throw new BelayError(
      "invalid_input",
      `${label} has none of this data set's tasks. Check that it is the right baseline.`,
    );
  if (scored(shared).length > 0) return;
  const reason = shared[0]?.trials[0]?.problems?.[0] ?? "";
  throw new BelayError("model_error", `The baseline ${label} has no score, since a model could not be used. ${reason}`);
}

/** Leaves out the trials that an outage failed. They would lower the baseline's score, and so hide a regression. */
function scored(tasks: Baseline["tasks"]): Baseline["tasks"] {
  return tasks
    .map((task) => ({ ...task, trials: task.trials.filter(({ outage }) => !outage) }))
    .filter(({ trials }) => trials.length > 0);
}

/** Adds a comparison to the report. A regression is a fall of more than `tolerance` in the shared tasks' success rate. */
export function compared(report: Report, baseline: Baseline, label: string, tolerance: number): Report {
  const earlier = new Map(scored(baseline.tasks).map((task) => [task.id, task]));
  const known = new Set(baseline.tasks.map(({ id }) => id));
  const common = report.tasks.filter(({ id }) => known.has(id)).length;
  const pairs = report.tasks.flatMap((now) => {
    const before = earlier.get(now.id);
    return before ? { now, before, gain: passRate(now) - passRate(before) } : [];
  });
  const ids = (sign: number): string[] => pairs.filter(({ gain }) => Math.sign(gain) === sign).map(({ now }) => now.id);
  const [regressed, improved] = [ids(-1), ids(1)];
  const [was, is] = [summaryOf(pairs.map(({ before }) => before)), summaryOf(pairs.map(({ now }) => now))];
  const [added, gone] = [report.tasks.length - common, known.size - common];
  const warnings = [
    ...report.warnings,
    ...versionChanges(baseline.modelVersions, report.modelVersions, "the baseline"),
  ];
  if (added + gone > 0)
    warnings.push(`${added} new task(s), and ${gone} that only the baseline has, are not compared.`);
  const unscored = common - pairs.length;
  if (unscored > 0)
    warnings.push(`${unscored} task(s) are not compared, since the baseline's model could not be used for them.`);
  return {
    ...report,
    warnings: [...new Set(warnings)],
    comparison: {
      label,
      shared: pairs.length,
      baseline: was,
      current: is,
      regressed,
      improved,
      p: signTest(regressed.length, improved.length),
      isRegression: was.successRate - is.successRate > tolerance + 1e-9,
    },
  };
}

/** A warning for each model that now reports a version which it did not report `when`. */
export function versionChanges(before: Report["modelVersions"], now: Report["modelVersions"], when: string): string[] {
  return Object.entries(now).flatMap(([model, versions]) => {
    const earlier = Object.hasOwn(before, model) ? before[model] : undefined;
    if (!earlier || versions.every((version) => earlier.includes(version))) return [];
    return `The model version has changed since ${when}: ${model} was ${earlier.join(", ")}, and is now ${versions.join(", ")}.`;
  });
}

/** The p-value of an exact two-sided sign test. It works in logarithms, since 2 to the power of -n underflows for large n. */
function signTest(a: number, b: number): number {
  let tail = 0;
  for (let k = 0, log = -(a + b) * Math.LN2; k <= Math.min(a, b); log += Math.log((a + b - k) / (k + 1)), k++)
    tail += Math.exp(log);
  return Math.min(1, 2 * tail);
}
