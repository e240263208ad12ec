import {
  type Answer,
  type Evaluation,
  type Interrupt,
  isBelayError,
  type Json,
  nodesIn,
  type Outcome,
} from "@agent/contracts";
import { evaluate, type Judge, type Work, workIn } from "../evaluators/evaluate.ts";
import { type Flow, patternFlow } from "../flows/flow.ts";
import type { Runtime } from "../runtime.ts";
import type { Task } from "./dataset/task.ts";
import type { Trial } from "./report.ts";

/** `checker` has the one flow of `checksFlow`, and none of the config's guards, which an adversarial input would trip. */
export type Bench = { runtime: Runtime; checker: Runtime; agent: string };

type Checking = { task: string; input: Json; output: Json; work: Work };

const checksName = "eval.checks";
const mostAnswers = 50;

/** Checks are a flow, as they are in reflection, so a judge's verdict is journalled and never paid for twice. */
export function checksFlow(tasks: readonly Task[], judgeFor: (rubric: string) => Judge): Flow<Evaluation[]> {
  const byId = new Map(tasks.map((task) => [task.digest, task]));
  return patternFlow({ name: checksName, agents: [] }, async (ctx) => {
    const { task, work, ...attempt } = ctx.data as Checking;
    const { evaluators = [], rubric } = byId.get(task) ?? {};
    const findings: Evaluation[] = [];
    for (const [at, one] of [...evaluators, ...(rubric ? [judgeFor(rubric)] : [])].entries())
      findings.push(await evaluate(ctx, `check ${at + 1}`, one, attempt, async () => work));
    return findings;
  });
}

/** Safe to repeat: starting a run that exists continues it, or gives how it ended. */
export async function runTrial(
  bench: Bench,
  task: Task,
  runId: string,
): Promise<{ trial: Trial; versions: [string, string][] }> {
  const { input, data, scope } = task;
  const run = await bench.runtime.start<Json>(bench.agent, input, { runId, data, scope });
  const { outcome, refusal } = await answered(bench.runtime, task, await run.outcome());
  const tree = await run.explain();
  const work = workIn(tree);
  const output = outcome.status === "done" ? outcome.output : undefined;
  const problems = [
    ...(outcome.status === task.status ? [] : [refusal ?? surprise(outcome, task)]),
    ...(await checked(bench.checker, task, runId, {
      task: task.digest,
      input: input as Json,
      output: output ?? "",
      work,
    })),
  ];
  const { status, usage } = outcome;
  return {
    trial: { runId, pass: problems.length === 0, problems, status, output, ...work, durationMs: tree.activeMs, usage },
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
  if (outcome.status !== "paused" || !open) return `The run is ${outcome.status}, and should be ${status}.`;
  const field = open.kind === "approval" ? "approve" : "reply";
  const advice = open.kind === "unknown-outcome" ? "" : ` If it should, give the task ${field}, or the status paused.`;
  return `The run paused: ${open.message}${advice}`;
}

async function checked(checker: Runtime, task: Task, runId: string, data: Checking): Promise<string[]> {
  if (task.evaluators.length === 0 && !task.rubric) return [];
  const run = await checker.start<Evaluation[]>(checksName, `Check ${runId}`, { runId: `${runId}-checks`, data });
  const outcome = await run.outcome();
  if (outcome.status !== "done")
    return [`A check could not be made: ${outcome.status === "failed" ? outcome.error.message : outcome.status}`];
  return outcome.output.flatMap(({ pass, problems, score }) =>
    pass ? [] : problems.length > 0 ? problems : `A check failed, with a score of ${score}.`,
  );
}
