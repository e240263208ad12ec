import { basename } from "node:path";
import { BelayError, type Executor, type Json, type LongTermMemory, textOf } from "@agent/contracts";
import { openStore, redactor } from "@agent/infra";
import {
  checksFlowName,
  checkTrial,
  type Report,
  runTrials,
  type Schedule,
  type Task,
  trialsOf,
} from "@agent/orchestration/evaluation";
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

export type EvalOptions = Schedule & {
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
  writes: Writes;
  /** Starts over, even if the last one was cut off. */
  fresh: boolean;
  /** Given what stops it, which waits for started writes. */
  onOpen(opened: { store: string; isResumed: boolean; close(): Promise<void> }): void;
  /** Given what marks it as finished, to call when its report is safe. Until then, repeating it pays for nothing twice. */
  onEnd?(finish: () => void): void;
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
  const tasks = dataset.tasks.map(toTrialTask);
  const byDigest = new Map(dataset.tasks.map((task) => [task.digest, task]));
  const mocks = new Map(trialsOf(tasks, repeats).map(({ runId, task }) => [runId, task.mocks]));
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
    const checksOf = (digest: string): Check[] => {
      const { evaluators: own = [], rubric } = byDigest.get(digest) ?? {};
      return [...own, ...(rubric ? [judgeFor(rubric)] : [])].map(toCheck);
    };
    const checks = patternFlow({ name: checksFlowName, agents: [] }, (ctx) =>
      checkTrial(ctx, checksOf, hosted.runtime.get<Json>),
    );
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

    const bench = { runner: hosted.runtime, agent, checker, ledger, toolNames: hosted.toolNames };
    const measured = await runTrials(bench, tasks, options);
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

function toTrialTask(task: Dataset["tasks"][number]): Task {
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
