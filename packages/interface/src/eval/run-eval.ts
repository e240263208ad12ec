import { basename } from "node:path";
import { BelayError, type Executor, isNamedBy, type Json, type LongTermMemory, textOf } from "@agent/contracts";
import { openStore, redactor } from "@agent/infra";
import { filesOf, hashed } from "../config/reloader.ts";
import type { Judge } from "../evaluators/evaluate.ts";
import { evaluators } from "../evaluators/evaluators.ts";
import { type Hosted, hostRuntime } from "../hosted.ts";
import { type AgentOptions, isFlow } from "../options/agent-options.ts";
import { toMessages } from "../options/run-input.ts";
import type { RuntimeOptions } from "../options/runtime-options.ts";
import { createRuntime } from "../runtime.ts";
import { versionChanges } from "./compare.ts";
import type { Dataset } from "./dataset/read-dataset.ts";
import { Ledger } from "./ledger.ts";
import { mockedExecutor, type Writes } from "./mocked-executor.ts";
import { modulesOf } from "./modules.ts";
import { type Report, summaryOf, type TaskResult } from "./report.ts";
import { type Bench, checksFlow, runTrial } from "./run-trial.ts";

export type EvalOptions = {
  dataset: Dataset;
  datasetPath: string;
  config: RuntimeOptions;
  /** The file that it came from. After an edit to it, or to a module that it names, a cut-off evaluation starts over. */
  configPath?: string;
  /** What tells this evaluation from others of the same data set, such as its config's path and its flags. */
  subject: unknown;
  agent: string;
  /** For tasks with a rubric. Default: the model of the agent, or else of the config's first that has one. */
  judge?: string;
  /** Whose agent gives that default, if not this one's. A comparison needs one judge for both of its sides. */
  judgeAs?: { config: RuntimeOptions; agent: string };
  repeats: number;
  concurrency: number;
  writes: Writes;
  /** Starts over, even if the last one was cut off. */
  fresh: boolean;
  /** Given what stops it, which waits for started writes. */
  onOpen(opened: { store: string; isResumed: boolean; close(): Promise<void> }): void;
  /** Given what marks it as finished, to call when its report is safe. Until then, repeating it pays for nothing twice. */
  onEnd?(finish: () => void): void;
  onProgress(progress: { done: number; failed: number; total: number }): void;
};

/** Runs every task. Its runs have fixed ids in a store of their own, so after a crash, repeating it goes on from there. */
export async function runEval(options: EvalOptions): Promise<Report> {
  const { dataset, datasetPath, config, subject, agent, judge, repeats, concurrency, writes } = options;
  const { agents, middleware, permissions, baseDir = ".", memory } = config;
  const judging = options.judgeAs ?? { config, agent };
  const { providers, prices, secrets, agents: candidates } = judging.config;
  const chosen = [candidates.find(({ name }) => name === judging.agent), ...candidates].find(
    (one): one is AgentOptions => !!one && !isFlow(one),
  );
  const configs = options.configPath === undefined ? [] : [options.configPath];
  const fingerprint = [
    agents,
    middleware,
    permissions,
    [...hashed([...filesOf(config), ...configs, ...modulesOf([...configs, datasetPath])])],
    judge ?? (options.judgeAs && chosen?.model),
    writes,
    process.env.BELAY_MODEL,
    process.env.BELAY_BASE_URL,
  ];
  const ledger = new Ledger(baseDir, datasetPath, [subject, agent], fingerprint, options.fresh);
  const jobs = dataset.tasks.flatMap((task) =>
    Array.from({ length: repeats }, (_, at) => ({ task, at, runId: `e_${task.digest}_${at + 1}` })),
  );
  const mocks = new Map<string, Record<string, Json>>(jobs.map(({ runId, task }) => [runId, task.mocks]));
  const executor = (standard: Executor): Executor => {
    const own = typeof config.executor === "function" ? config.executor(standard) : (config.executor ?? standard);
    return mockedExecutor(own, writes, (runId) => mocks.get(runId) ?? {});
  };

  const opened: { close(): Promise<void> }[] = [];
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    closing ??= opened.reduceRight((before, one) => before.then(() => one.close()), Promise.resolve());
    return closing;
  };
  try {
    const store = await openStore(`sqlite:${ledger.store}`, baseDir);
    opened.push(store);
    // Nobody is to be paged about a test, and no shared queue is to wake one.
    const apart = { store, sweepMs: false, worker: true, onInterrupt: undefined, dispatcher: undefined } as const;
    const hosted = await hostRuntime({
      ...config,
      ...apart,
      executor,
      memory: memory && "search" in memory ? peeking(memory) : memory,
      concurrency: { sessions: concurrency, ...config.concurrency },
    });
    opened.push(hosted.runtime);
    const judgeFor = (rubric: string): Judge => {
      const model = judge ?? chosen?.model;
      if (!model)
        throw new BelayError(
          "invalid_input",
          "A task has a rubric, and the config has no model to judge by it. Give --judge.",
        );
      return evaluators.rubric({ model, rubric });
    };
    // Listed only so that a judge that cannot work is found before anything runs.
    const judges = dataset.tasks.some(({ rubric }) => rubric) ? [{ ...judgeFor("-").judge, name: "eval.judge" }] : [];
    const checks = checksFlow(dataset.tasks, hosted.runtime, judgeFor);
    const checker = await createRuntime({
      agents: [checks, ...judges],
      ...apart,
      providers,
      prices,
      secrets,
      baseDir: judging.config.baseDir ?? ".",
      telemetry: false,
    });
    opened.push(checker);
    options.onOpen({ store: ledger.store, isResumed: ledger.isResumed, close });

    const bench: Bench = { runtime: hosted.runtime, checker, agent, isResumed: ledger.isResumed };
    const results = new Map(
      dataset.tasks.map((task): [object, TaskResult] => {
        const { id, line, tags, input } = task;
        return [task, { id, line, input: textOf(toMessages(input).at(-1)?.content ?? []), tags, trials: [] }];
      }),
    );
    const versions = new Map<string, Set<string>>();
    const toolNames = new Set(hosted.toolNames());
    const runnable = new Set(toolNames);
    const unmocked = new Map<string, number>();
    const progress = { done: 0, failed: 0, total: jobs.length };
    const queue = jobs.values();
    const work = async (): Promise<void> => {
      for (const { task, at, runId } of queue) {
        const { trial, versions: seen, called } = await runTrial(bench, task, runId);
        (results.get(task) as TaskResult).trials[at] = trial;
        for (const name of Object.keys(task.mocks))
          if (!unmocked.has(name) && !(called.get(name) ?? toolNames.has(name))) unmocked.set(name, task.line);
        for (const [name, isTool] of called) if (isTool) runnable.add(name);
        for (const [model, version] of seen)
          versions.set(model, (versions.get(model) ?? new Set<string>()).add(version));
        Object.assign(progress, { done: progress.done + 1, failed: progress.failed + Number(!trial.pass) });
        options.onProgress({ ...progress });
      }
    };
    options.onProgress({ ...progress });
    await Promise.all(Array.from({ length: Math.min(concurrency, jobs.length) }, work));

    const modelVersions = Object.fromEntries([...versions].map(([model, all]) => [model, [...all].sort()]));
    const tasks = redactor("credentials", hosted.secrets).redact([...results.values()]);
    const outages = tasks.flatMap(({ trials }) => trials).filter(({ outage }) => outage).length;
    const warnings = [
      ...dataset.warnings,
      ...(outages > 0
        ? [`${outages} run(s) count as failed because a model could not be used. Evaluate again once it can.`]
        : []),
      ...strayTools(dataset, hosted, tasks),
      ...strayWrites(writes, [...runnable]),
      ...[...unmocked].map(
        ([name, line]) =>
          `The mock of "${name}" on line ${line} was not used. Check its spelling: only a tool or a flow's step can have one, and not an agent.`,
      ),
      ...[...versions].flatMap(([model, all]) =>
        all.size > 1
          ? `The model version changed during the evaluation: ${model} was ${[...all].join(", then ")}.`
          : [],
      ),
      ...versionChanges(ledger.modelVersions, modelVersions, "the last evaluation"),
    ];
    const finish = (): void => ledger.finish(modelVersions);
    if (options.onEnd) options.onEnd(finish);
    else finish();
    const at = new Date().toISOString();
    return {
      format: "belay-eval",
      version: 1,
      dataset: basename(datasetPath),
      agent,
      at,
      modelVersions,
      warnings,
      summary: summaryOf(tasks),
      tasks,
    };
  } finally {
    await close();
  }
}

/** Being found raises a memory's importance, which a test must not do to real ones. */
function peeking(memory: LongTermMemory): LongTermMemory {
  return {
    search: (scope, query, options) => memory.search(scope, query, { ...options, peek: true }),
    store: (...given) => memory.store(...given),
    list: (...given) => memory.list(...given),
    remove: (...given) => memory.remove(...given),
    forget: (...given) => memory.forget(...given),
  };
}

/** A tool that must not be called never is, if its name is misspelt. */
function strayTools({ tasks }: Dataset, hosted: Hosted, results: readonly TaskResult[]): string[] {
  const known = [
    ...new Set([
      ...hosted.toolNames(),
      ...results.flatMap(({ trials }) => trials.flatMap(({ calls }) => calls.map(({ tool }) => tool))),
    ]),
  ];
  const lines = new Map<string, number>();
  for (const { called = [], notCalled = [], arguments: wanted = {}, line } of tasks)
    for (const name of [...called, ...notCalled, ...Object.keys(wanted)]) if (!lines.has(name)) lines.set(name, line);
  return [...lines]
    .filter(([name]) => name !== "*" && !known.some((tool) => isNamedBy([name], tool)))
    .map(([name, line]) => `Line ${line} names the tool "${name}", which no listed agent has. Check its spelling.`);
}

/** A warning and not an error, since a flow's steps and an unlisted agent's tools are known only once they are called. */
function strayWrites({ allowed }: Writes, known: readonly string[]): string[] {
  return allowed
    .filter((name) => name !== "*" && !known.some((tool) => isNamedBy([name], tool)))
    .map(
      (name) =>
        `--allow-writes names "${name}", which no listed agent has and no run called, so it allowed nothing. Check its spelling.`,
    );
}
