import { BelayError, isRecord, parseJson } from "@agent/contracts";
import { check } from "@agent/contracts/options";
import { readTextFile } from "@agent/infra";
import * as z from "zod";
import { passRate, type Report, summaryOf } from "./report.ts";

type Baseline = Pick<Report, "tasks" | "modelVersions">;

const usage = z.looseObject({ inputTokens: z.number(), outputTokens: z.number(), costUsd: z.number().nullable() });
const trial = z.looseObject({ pass: z.boolean(), outage: z.literal(true).optional(), steps: z.number(), usage });
const schema = z.looseObject({
  modelVersions: z.record(z.string(), z.array(z.string())),
  tasks: z.array(z.looseObject({ id: z.string(), trials: z.array(trial).min(1) })),
});

/** A saved report, or undefined if the file is a config. */
export function readBaseline(path: string): Baseline | undefined {
  if (!/\.json$/i.test(path)) return undefined;
  const value = parseJson(readTextFile(path, "baseline", 500_000_000));
  if (isRecord(value) && "agents" in value) return undefined;
  if (!isRecord(value) || value.format !== "belay-eval")
    throw new BelayError("invalid_input", `${path} is neither a config nor a report. Save one with belay eval --out.`);
  if (Number(value.version) > 1)
    throw new BelayError("newer_format", `${path} was written by a newer Belay. Upgrade belay-agent.`);
  return check(schema, value, path, "invalid_input") as unknown as Baseline;
}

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

/** A baseline's outage would hide a regression, so its runs are left out. */
function scored(tasks: Baseline["tasks"]): Baseline["tasks"] {
  return tasks
    .map((task) => ({ ...task, trials: task.trials.filter(({ outage }) => !outage) }))
    .filter(({ trials }) => trials.length > 0);
}

/** It is a regression if the shared tasks' success rate has fallen by more than `tolerance`. */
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
  const unshared =
    added + gone > 0 ? [`${added} new task(s), and ${gone} that only the baseline has, are not compared.`] : [];
  return {
    ...report,
    warnings: [
      ...new Set([
        ...report.warnings,
        ...versionChanges(baseline.modelVersions, report.modelVersions, "the baseline"),
        ...unshared,
        ...(common > pairs.length
          ? [
              `${common - pairs.length} task(s) are not compared, since the baseline's model could not be used for them.`,
            ]
          : []),
      ]),
    ],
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

export function versionChanges(before: Report["modelVersions"], now: Report["modelVersions"], when: string): string[] {
  return Object.entries(now).flatMap(([model, versions]) => {
    const earlier = Object.hasOwn(before, model) ? before[model] : undefined;
    if (!earlier || versions.every((version) => earlier.includes(version))) return [];
    return `The model version has changed since ${when}: ${model} was ${earlier.join(", ")}, and is now ${versions.join(", ")}.`;
  });
}

/** Two-sided and exact. In logarithms, since 2 to the power of a thousand tasks is too small a number. */
function signTest(a: number, b: number): number {
  let tail = 0;
  for (let k = 0, log = -(a + b) * Math.LN2; k <= Math.min(a, b); log += Math.log((a + b - k) / (k + 1)), k++)
    tail += Math.exp(log);
  return Math.min(1, 2 * tail);
}
