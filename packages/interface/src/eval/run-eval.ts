import { basename } from "node:path";
import { BelayError, type Executor, type Json, type LongTermMemory, textOf } from "@agent/contracts";
import { openStore, redactor } from "@agent/infra";
import * as evaluation from "@agent/orchestration/evaluation";
import type { Check } from "@agent/orchestration/patterns";
import { filesOf, hashed } from "../config/reloader.ts";
import { type Judge, toCheck } from "../evaluators/evaluate.ts";
import { evaluators } from "../evaluators/evaluators.ts";
import { patternFlow } from "../flow.ts";
import { hostRuntime } from "../hosted.ts";
import { type AgentOptions, isFlow } from "../options/agent-options.ts";
import { toMessages } from "../options/run-input.ts";
import type { RuntimeOptions } from "../options/runtime-options.ts";
import { createRuntime } from "../runtime.ts";
import type { Dataset } from "./dataset/read-dataset.ts";
import { Ledger } from "./ledger.ts";
import { mockedExecutor, type Writes } from "./mocked-executor.ts";
import { modulesOf } from "./modules.ts";

export type EvalOptions = evaluation.Schedule & {
  dataset: Dataset;
  datasetPath: string;
  config: RuntimeOptions;
  /**
   * The file that `config` came from. After an edit to it, or to a module that it names, an evaluation that was cut
   * off starts over.
   */
  configPath?: string;
  /** What tells this evaluation from others of the same data set, such as its config's path and its flags. */
  subject: unknown;
  agent: string;
  /**
   * The model that judges tasks with a rubric. Default: the agent's model, or else that of the config's first agent.
   */
  judge?: string;
  /**
   * The config and agent that give the default judge, if not these. Both sides of a comparison must have the same
   * judge.
   */
  judgeAs?: { config: RuntimeOptions; agent: string };
  writes: Writes;
  /** Starts over, even if the last evaluation was cut off. */
  fresh: boolean;
  /** Called before the first trial. `close` stops the evaluation, once the writes that have started have ended. */
  onOpen(opened: { store: string; isResumed: boolean; close(): Promise<void> }): void;
  /**
   * Called after the last trial. Call `finish` once the report is saved: until then, repeating the evaluation reuses
   * its runs.
   */
  onEnd?(finish: () => void): void;
};

/**
 * Wires an evaluation and runs it. Its runs are kept in a store of their own, so repeating it after a crash continues
 * them.
 */
export async function runEval(options: EvalOptions): Promise<evaluation.Report> {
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
  const tasks = dataset.tasks.map(toTrialTask);
  const byDigest = new Map(dataset.tasks.map((task) => [task.digest, task]));
  const mocks = new Map(evaluation.trialsOf(tasks, repeats).map(({ runId, task }) => [runId, task.mocks]));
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
    // An evaluation must notify nobody of its interrupts, and must not be woken through a queue that real runs share.
    const isolated = { store, sweepMs: false, worker: true, onInterrupt: undefined, dispatcher: undefined } as const;
    const hosted = await hostRuntime({
      ...config,
      ...isolated,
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
    // This judge is never run. It is listed so that a model that cannot be set up is reported before any trial.
    const judges = dataset.tasks.some(({ rubric }) => rubric) ? [{ ...judgeFor("-").judge, name: "eval.judge" }] : [];
    const checksOf = (digest: string): Check[] => {
      const { evaluators: own = [], rubric } = byDigest.get(digest) ?? {};
      return [...own, ...(rubric ? [judgeFor(rubric)] : [])].map(toCheck);
    };
    const checks = patternFlow({ name: evaluation.checksFlowName, agents: [] }, (ctx) =>
      evaluation.checkTrial(ctx, checksOf, hosted.runtime.get<Json>),
    );
    const checker = await createRuntime({
      agents: [checks, ...judges],
      ...isolated,
      providers,
      prices,
      secrets,
      credentials: judging.config.credentials,
      baseDir: judging.config.baseDir ?? ".",
      telemetry: false,
    });
    opened.push(checker);
    options.onOpen({ store: ledger.store, isResumed: ledger.isResumed, close });

    const bench = { runner: hosted.runtime, agent, checker, ledger, toolNames: hosted.toolNames };
    const measured = await evaluation.runTrials(bench, tasks, options);
    const finish = (): void => ledger.finish(measured.modelVersions);
    if (options.onEnd) options.onEnd(finish);
    else finish();
    return {
      ...{ format: "belay-eval", version: 1, dataset: basename(datasetPath), agent, at: new Date().toISOString() },
      ...measured,
      warnings: [...dataset.warnings, ...measured.warnings],
      tasks: redactor("credentials", hosted.secrets).redact(measured.tasks),
    };
  } finally {
    await close();
  }
}

function toTrialTask(task: Dataset["tasks"][number]): evaluation.Task {
  const { called = [], notCalled = [], arguments: wanted = {} } = task;
  return {
    ...task,
    input: task.input as Json,
    inputText: textOf(toMessages(task.input).at(-1)?.content ?? []),
    checkedTools: [...called, ...notCalled, ...Object.keys(wanted)],
    hasChecks: task.evaluators.length > 0 || Boolean(task.rubric),
  };
}

/** A memory whose searches only peek. A search raises the importance of what it finds, which a test must not do. */
function peeking(memory: LongTermMemory): LongTermMemory {
  return {
    search: (scope, query, options) => memory.search(scope, query, { ...options, peek: true }),
    store: (...given) => memory.store(...given),
    list: (...given) => memory.list(...given),
    remove: (...given) => memory.remove(...given),
    forget: (...given) => memory.forget(...given),
  };
}
