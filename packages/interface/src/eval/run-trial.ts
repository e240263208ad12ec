import {
  type Answer,
  type Evaluation,
  type Interrupt,
  isBelayError,
  type Json,
  nodesIn,
  type Outcome,
  type RunNode,
} from "@agent/contracts";
import type { RunHandle } from "@agent/orchestration";
import { evaluate, type Judge, type Work, workIn } from "../evaluators/evaluate.ts";
import { type Flow, patternFlow } from "../flow.ts";
import type { Runtime } from "../runtime.ts";
import type { Task } from "./dataset/task.ts";
import type { Trial } from "./report.ts";

/** `checker` has the one flow of `checksFlow`, and none of the config's guards, which an adversarial input would trip. */
export type Bench = { runtime: Runtime; checker: Runtime; agent: string; isResumed: boolean };

type Checking = { task: string; input: Json; output: Json; work: Omit<Work, "actions"> };

const checksName = "eval.checks";
const checksSuffix = "-checks";
const mostAnswers = 50;

/** The failures that are a provider's or an account's. */
const outages =
  /^(model_error|connection_failed|idle_timeout|reply_cut|rate_limited|quota_exceeded|auth_failed|model_not_found)$/;

function hadOutage(tree: RunNode): boolean {
  return [...nodesIn(tree)].some((node) => node.type === "run" && outages.test(node.error?.code ?? ""));
}

/** An outage may be why the evaluation was cut off, so going on tries those runs again. */
async function outcomeOf<Output>(
  runtime: Runtime,
  run: RunHandle<Output>,
  isResumed: boolean,
): Promise<Outcome<Output>> {
  const isRetried = isResumed && (await run.info()).status === "failed" && hadOutage(await run.explain());
  return (isRetried ? await runtime.resume<Output>(run.id) : run).outcome();
}

/**
 * Checks are a flow, as they are in reflection, so a judge's verdict is journalled and never paid for twice.
 * `runtime` has the runs that they are about.
 */
export function checksFlow(
  tasks: readonly Task[],
  runtime: Runtime,
  judgeFor: (rubric: string) => Judge,
): Flow<Evaluation[]> {
  const byId = new Map(tasks.map((task) => [task.digest, task]));
  return patternFlow({ name: checksName, agents: [] }, async (ctx) => {
    const { task, work, ...attempt } = ctx.data as Checking;
    const { evaluators = [], rubric } = byId.get(task) ?? {};
    const withActions = async (): Promise<Work> => {
      const run = await runtime.get(ctx.runId.slice(0, -checksSuffix.length));
      return { ...work, actions: (await run.info()).actions };
    };
    const findings: Evaluation[] = [];
    for (const [at, one] of [...evaluators, ...(rubric ? [judgeFor(rubric)] : [])].entries())
      findings.push(await evaluate(ctx, `check ${at + 1}`, one, attempt, withActions));
    return findings;
  });
}

/**
 * Safe to repeat: starting a run that exists continues it, or gives how it ended.
 * `called` says of each tool and step whether a mock can stand in for it.
 */
export async function runTrial(
  bench: Bench,
  task: Task,
  runId: string,
): Promise<{ trial: Trial; versions: [string, string][]; called: Map<string, boolean> }> {
  const { input, data, scope } = task;
  const run = await bench.runtime.start<Json>(bench.agent, input, { runId, data, scope });
  const { outcome, refusal } = await answered(
    bench.runtime,
    task,
    await outcomeOf(bench.runtime, run, bench.isResumed),
  );
  const tree = await run.explain();
  const { actions: _, ...work } = workIn(tree);
  const output = outcome.status === "done" ? outcome.output : undefined;
  // Such a run has nothing to check, and is not the failure that a task may ask for.
  const isCutShort = outcome.status === "failed" && hadOutage(tree);
  const checking = { task: task.digest, input: input as Json, output: output ?? "", work };
  const findings = isCutShort ? { problems: [] } : await checked(bench, task, runId, checking);
  const problems = [
    ...(outcome.status === task.status && !isCutShort ? [] : [refusal ?? surprise(outcome, task)]),
    ...findings.problems,
  ];
  const pass = problems.length === 0;
  const outage = (!pass && (findings.outage || hadOutage(tree))) || undefined;
  const { status, usage } = outcome;
  return {
    trial: { runId, pass, problems, outage, status, output, ...work, durationMs: tree.activeMs, usage },
    called: new Map(
      [...nodesIn(tree)].flatMap((node) =>
        node.type === "call" ? [[node.tool, !node.nodes.some(({ type }) => type === "run")] as const] : [],
      ),
    ),
    versions: [...nodesIn(tree)].flatMap((node) =>
      node.type === "model" && node.modelVersion ? [[node.model, node.modelVersion]] : [],
    ),
  };
}

/** Answers as the task says, until the run ends or asks what it does not say. */
async function answered(
  runtime: Runtime,
  task: Task,
  first: Outcome<Json>,
): Promise<{ outcome: Outcome<Json>; refusal?: string }> {
  let outcome = first;
  for (let count = 0; outcome.status === "paused" && count < mostAnswers; count++) {
    const open = outcome.interrupts.find((one) => answerTo(one, task));
    const answer = open && answerTo(open, task);
    if (!answer) break;
    try {
      outcome = await (await runtime.answer<Json>(open.id, { ...answer, by: "eval" })).outcome();
    } catch (error) {
      if (!isBelayError(error) || error.code !== "invalid_input") throw error;
      return { outcome, refusal: `The task's reply was refused: ${error.message}` };
    }
  }
  return { outcome };
}

function answerTo({ kind }: Interrupt, { approve, reply }: Task): Answer | undefined {
  if (kind === "approval" && approve !== undefined) return { type: approve ? "approve" : "deny" };
  return kind === "question" && reply !== undefined ? { type: "reply", value: reply } : undefined;
}

function surprise(outcome: Outcome<Json>, { status }: Task): string {
  if (outcome.status === "failed") return `The run failed (${outcome.error.code}): ${outcome.error.message}`;
  const [open] = outcome.interrupts;
  if (outcome.status === "paused" && !open)
    return "The run paused to sleep, and an evaluation does not wait for that. If it should, give the task the status paused.";
  if (outcome.status !== "paused" || !open) return `The run is ${outcome.status}, and should be ${status}.`;
  const field = open.kind === "approval" ? "approve" : "reply";
  const advice = open.kind === "unknown-outcome" ? "" : ` If it should, give the task ${field}, or the status paused.`;
  return `The run paused: ${open.message}${advice}`;
}

async function checked(
  { checker, isResumed }: Bench,
  task: Task,
  runId: string,
  data: Checking,
): Promise<{ problems: string[]; outage?: boolean }> {
  if (task.evaluators.length === 0 && !task.rubric) return { problems: [] };
  const run = await checker.start<Evaluation[]>(checksName, `Check ${runId}`, { runId: runId + checksSuffix, data });
  const outcome = await outcomeOf(checker, run, isResumed);
  if (outcome.status !== "done") {
    const reason = outcome.status === "failed" ? outcome.error.message : outcome.status;
    return { problems: [`A check could not be made: ${reason}`], outage: hadOutage(await run.explain()) };
  }
  return {
    problems: outcome.output.flatMap(({ pass, problems, score }) =>
      pass ? [] : problems.length > 0 ? problems : `A check failed, with a score of ${score}.`,
    ),
  };
}
