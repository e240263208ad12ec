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
import { type Check, runChecks, type Work, workIn } from "../patterns/checks.ts";
import type { PatternContext } from "../patterns/context.ts";
import type { Bench, Run, Runner, Task } from "./ports.ts";
import type { Trial } from "./report.ts";

/** The `data` of a run of the checks' flow. `task` is the task's digest. */
type Checking = { task: string; input: Json; output: Json; work: Omit<Work, "actions"> };

export const checksFlowName = "eval.checks";
const checksSuffix = "-checks";
const mostAnswers = 50;

/** The error codes of an outage: a failure of the provider or the account, and not of the agent. */
const outages =
  /^(model_error|connection_failed|idle_timeout|reply_cut|rate_limited|quota_exceeded|auth_failed|model_not_found)$/;

function hadOutage(tree: RunNode): boolean {
  return [...nodesIn(tree)].some((node) => node.type === "run" && outages.test(node.error?.code ?? ""));
}

/** An outage may be why the evaluation was cut off, so a resumed evaluation retries the runs that one failed. */
async function outcomeOf(runner: Runner, run: Run, isResumed: boolean): Promise<Outcome<Json>> {
  const info = isResumed ? await run.info() : undefined;
  const isRetried = info?.status === "failed" && hadOutage(await run.explain());
  return (isRetried ? await runner.resume(info.runId) : run).outcome();
}

/**
 * The function of the flow `checksFlowName`. Checks run in a flow so that a judge's verdict is journalled, and never
 * paid for twice. `checksOf` is given a task's digest, and `runOf` the id of a trial's run.
 */
export function checkTrial(
  ctx: PatternContext & { runId: string; data?: Json },
  checksOf: (digest: string) => Check[],
  runOf: (runId: string) => Promise<Run>,
): Promise<Evaluation[]> {
  const { task, work, ...attempt } = ctx.data as Checking;
  return runChecks(ctx, "", checksOf(task), attempt, async () => {
    const run = await runOf(ctx.runId.slice(0, -checksSuffix.length));
    return { ...work, actions: (await run.info()).actions };
  });
}

/** Runs a task once and checks the result. It is safe to repeat, since a run that exists is not started again. */
export async function runTrial(bench: Bench, task: Task, runId: string): Promise<{ trial: Trial; tree: RunNode }> {
  const { runner, agent, ledger } = bench;
  const { input, scope, user, data } = task;
  const run = await runner.start(agent, input, { runId, scope, user, data });
  const { outcome, refusal } = await answered(runner, task, await outcomeOf(runner, run, ledger.isResumed));
  const tree = await run.explain();
  const { actions: _, ...work } = workIn(tree);
  const output = outcome.status === "done" ? outcome.output : undefined;
  // A run that an outage failed has nothing to check, and does not satisfy a task that expects a failure.
  const isCutShort = outcome.status === "failed" && hadOutage(tree);
  const checking = { task: task.digest, input: task.input, output: output ?? "", work };
  const findings = isCutShort || !task.hasChecks ? { problems: [] } : await checked(bench, task, runId, checking);
  const problems = [
    ...(outcome.status === task.status && !isCutShort ? [] : [refusal ?? wrongStatus(outcome, task)]),
    ...findings.problems,
  ];
  const pass = problems.length === 0;
  const outage = (!pass && (findings.outage || hadOutage(tree))) || undefined;
  const { status, usage } = outcome;
  return { trial: { runId, pass, problems, outage, status, output, ...work, durationMs: tree.activeMs, usage }, tree };
}

/** Answers the run's interrupts as the task says, until the run ends or asks something that the task does not answer. */
async function answered(
  runner: Runner,
  task: Task,
  first: Outcome<Json>,
): Promise<{ outcome: Outcome<Json>; refusal?: string }> {
  let outcome = first;
  for (let count = 0; outcome.status === "paused" && count < mostAnswers; count++) {
    const open = outcome.interrupts.find((one) => answerTo(one, task));
    const answer = open && answerTo(open, task);
    if (!answer) break;
    try {
      outcome = await (await runner.answer(open.id, { ...answer, by: "eval" })).outcome();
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

/** Says why the run's status is not the one that the task expects. */
function wrongStatus(outcome: Outcome<Json>, { status }: Task): string {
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
  { checker, ledger }: Bench,
  { scope, user }: Task,
  runId: string,
  data: Checking,
): Promise<{ problems: string[]; outage?: boolean }> {
  // A judge's model may need the task's own credentials.
  const run = await checker.start(checksFlowName, `Check ${runId}`, { runId: runId + checksSuffix, scope, user, data });
  const outcome = await outcomeOf(checker, run, ledger.isResumed);
  if (outcome.status !== "done") {
    const reason = outcome.status === "failed" ? outcome.error.message : outcome.status;
    return { problems: [`A check could not be made: ${reason}`], outage: hadOutage(await run.explain()) };
  }
  return {
    problems: (outcome.output as Evaluation[]).flatMap(({ pass, problems, score }) =>
      pass ? [] : problems.length > 0 ? problems : `A check failed, with a score of ${score}.`,
    ),
  };
}
