import { passRate, percent, type Report, type Summary, summaryOf, type TaskResult } from "@agent/interface/host";
import { printable } from "../terminal.ts";
import { brief, costText, counted, table } from "./text.ts";

const mostFailures = 30;

export function reportText(report: Report): string {
  const { tasks, summary, warnings } = report;
  const failures = tasks.filter((task) => passRate(task) < 1);
  const listed = failures.slice(0, mostFailures).map((task) => {
    const { id, line, input, trials } = task;
    const share = trials.length > 1 ? `, passed ${trials.filter(({ pass }) => pass).length} of ${trials.length}` : "";
    return [
      `✗ ${brief(id, 40)} (line ${line}${share}): ${brief(input, 80)}`,
      ...problemsOf(task).map((problem) => `    ${brief(problem, 300)}`),
    ].join("\n");
  });
  if (failures.length > mostFailures)
    listed.push(`${failures.length - mostFailures} more failed. --out and --html have them all.`);
  const tags = byTag(tasks).map(([tag, own]) => [brief(tag, 40), own.tasks, percent(own.successRate)]);
  const blocks = [
    listed.join("\n"),
    table([["TAG", "TASKS", "SUCCESS"], ...tags]),
    summaryLine(summary),
    comparisonLines(report).join("\n"),
    warnings.map((warning) => `! ${brief(warning, 400)}`).join("\n"),
  ];
  return printable(blocks.filter(Boolean).join("\n\n"));
}

function summaryLine(summary: Summary): string {
  const { passed, trials, successRate, interval, meanSteps, inputTokens, outputTokens, costUsd } = summary;
  const rate = `${passed} of ${trials} passed: ${percent(successRate)} (95% interval ${interval.map(percent).join(" to ")})`;
  return `${rate}. ${meanSteps.toFixed(1)} steps a run, ${inputTokens} tokens in, ${outputTokens} out${costText(costUsd)}.`;
}

export function comparisonLines({ comparison }: Report): string[] {
  if (!comparison) return [];
  const { label, shared, baseline, current, regressed, improved, p, isRegression } = comparison;
  const named = (verb: string, ids: string[]): string[] =>
    ids.length > 0 ? [`${verb}: ${brief(ids.join(", "), 400)}`] : [];
  const change = `from ${percent(baseline.successRate)} to ${percent(current.successRate)} on ${counted(shared, "shared task")}`;
  return [
    `Baseline ${label}: ${summaryLine(baseline)}`,
    `${isRegression ? "Regression" : "No regression"}: ${change} (sign test p = ${p.toFixed(3)}).`,
    ...named("Worse", regressed),
    ...named("Better", improved),
  ];
}

function problemsOf({ trials }: TaskResult): string[] {
  return [...new Set(trials.flatMap(({ problems }) => problems))];
}

export function byTag(tasks: readonly TaskResult[]): [string, Summary][] {
  const tagged = new Map<string, TaskResult[]>(tasks.flatMap(({ tags }) => tags.map((tag) => [tag, []])));
  for (const task of tasks) for (const tag of new Set(task.tags)) tagged.get(tag)?.push(task);
  return [...tagged].map(([tag, own]) => [tag, summaryOf(own)]);
}
