import { isNamedBy, nodesIn, type RunNode } from "@agent/contracts";
import { versionChanges } from "./compare.ts";
import type { Bench, Task } from "./ports.ts";
import { type Report, summaryOf, type TaskResult } from "./report.ts";
import { runTrial } from "./run-trial.ts";

/** How an evaluation's trials are run. */
export type Schedule = {
  /** How many times each task is run. */
  repeats: number;
  /** How many trials run at once. */
  concurrency: number;
  /** `allowed` names the tools whose writes really run. */
  writes: { allowed: readonly string[] };
  onProgress(progress: { done: number; failed: number; total: number }): void;
};

/** Every trial of the tasks. Its run id is the same each time, so an evaluation that was cut off finds its runs again. */
export function trialsOf(tasks: readonly Task[], repeats: number): { task: Task; at: number; runId: string }[] {
  return tasks.flatMap((task) =>
    Array.from({ length: repeats }, (_, at) => ({ task, at, runId: `e_${task.digest}_${at + 1}` })),
  );
}

/** Runs every trial, and gives the measured part of a report. */
export async function runTrials(
  bench: Bench,
  tasks: readonly Task[],
  { repeats, concurrency, writes, onProgress }: Schedule,
): Promise<Pick<Report, "modelVersions" | "warnings" | "summary" | "tasks">> {
  const jobs = trialsOf(tasks, repeats);
  const byTask = new Map<Task, TaskResult>(
    tasks.map((task) => [task, { id: task.id, line: task.line, input: task.inputText, tags: task.tags, trials: [] }]),
  );
  const versions = new Map<string, Set<string>>();
  const listedTools = new Set(bench.toolNames());
  const runnable = new Set(listedTools);
  const unusedMocks = new Map<string, number>();
  const progress = { done: 0, failed: 0, total: jobs.length };
  const queue = jobs.values();
  const work = async (): Promise<void> => {
    for (const { task, at, runId } of queue) {
      const { trial, tree } = await runTrial(bench, task, runId);
      (byTask.get(task) as TaskResult).trials[at] = trial;
      const called = callsIn(tree);
      for (const name of Object.keys(task.mocks))
        if (!unusedMocks.has(name) && !(called.get(name) ?? listedTools.has(name))) unusedMocks.set(name, task.line);
      for (const [name, isMockable] of called) if (isMockable) runnable.add(name);
      for (const node of nodesIn(tree))
        if (node.type === "model" && node.modelVersion)
          versions.set(node.model, (versions.get(node.model) ?? new Set<string>()).add(node.modelVersion));
      Object.assign(progress, { done: progress.done + 1, failed: progress.failed + Number(!trial.pass) });
      onProgress({ ...progress });
    }
  };
  onProgress({ ...progress });
  await Promise.all(Array.from({ length: Math.min(concurrency, jobs.length) }, work));

  const results = [...byTask.values()];
  const trials = results.flatMap((result) => result.trials);
  const modelVersions = Object.fromEntries([...versions].map(([model, all]) => [model, [...all].sort()]));
  const outages = trials.filter(({ outage }) => outage).length;
  const warnings = [
    ...(outages > 0
      ? [`${outages} run(s) count as failed because a model could not be used. Evaluate again once it can.`]
      : []),
    ...unknownTools(tasks, [...bench.toolNames(), ...trials.flatMap(({ calls }) => calls.map(({ tool }) => tool))]),
    // Only a warning, since a flow's steps and an unlisted agent's tools are known only once they are called.
    ...unmatched(writes.allowed, [...runnable]).map(
      (name) =>
        `--allow-writes names "${name}", which no listed agent has and no run called, so it allowed nothing. Check its spelling.`,
    ),
    ...[...unusedMocks].map(
      ([name, line]) =>
        `The mock of "${name}" on line ${line} was not used. Check its spelling: only a tool or a flow's step can have one, and not an agent.`,
    ),
    ...[...versions].flatMap(([model, all]) =>
      all.size > 1 ? `The model version changed during the evaluation: ${model} was ${[...all].join(", then ")}.` : [],
    ),
    ...versionChanges(bench.ledger.modelVersions, modelVersions, "the last evaluation"),
  ];
  return { modelVersions, warnings, summary: summaryOf(results), tasks: results };
}

/** Each tool and flow's step that the run called, and whether a mock can stand in for it. None can for a child run. */
function callsIn(tree: RunNode): Map<string, boolean> {
  const calls = [...nodesIn(tree)].filter((node) => node.type === "call");
  return new Map(calls.map(({ tool, nodes }) => [tool, !nodes.some(({ type }) => type === "run")]));
}

/** A warning for each tool that a check names and nobody has. A misspelt `notCalled` would otherwise always pass. */
function unknownTools(tasks: readonly Task[], known: readonly string[]): string[] {
  const lines = new Map<string, number>();
  for (const { checkedTools, line } of tasks)
    for (const name of checkedTools) if (!lines.has(name)) lines.set(name, line);
  return unmatched([...lines.keys()], [...new Set(known)]).map(
    (name) => `Line ${lines.get(name)} names the tool "${name}", which no listed agent has. Check its spelling.`,
  );
}

/** The names, in which `*` stands for any text, that match none of the tools. */
function unmatched(names: readonly string[], tools: readonly string[]): string[] {
  return names.filter((name) => name !== "*" && !tools.some((tool) => isNamedBy([name], tool)));
}
