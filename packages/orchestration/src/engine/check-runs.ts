import { isBelayError, type RunCheck, type RunInfo } from "@agent/contracts";
import { ancestorsOf, callsOf, descendantsOf, findRun, isFlow, isUnfinished } from "../core/lookups.ts";
import type { Run } from "../core/state.ts";
import { withoutAsyncContext } from "../driver/async-contexts.ts";
import type { DriverContext } from "../driver/context.ts";
import { currentManifest } from "../driver/manifests.ts";
import { prepareCall } from "../driver/perform.ts";
import { type Approval, type ApprovalCall, lacksApproval } from "../features/approvals/approvals.ts";
import { assertPriced } from "../features/budget/limits.ts";
import { seenBy } from "../features/children/child-conversation.ts";
import type { DelegatedCall } from "../features/children/children.ts";
import { type OnDamage, unlessDamaged } from "../journal/damage.ts";
import { recordOf } from "../journal/index-rows.ts";
import type { Journal } from "../journal/journal.ts";
import { runRows } from "../journal/pages.ts";
import type { Sessions } from "./sessions.ts";

/** Something in the current code that keeps a stored run from simply resuming. */
type Obstacle = { verdict: Exclude<RunCheck["verdict"], "resumes">; reason: string };

const cannot = (reason: string): Obstacle => ({ verdict: "cannot-continue", reason });

/**
 * Compares every unfinished run with the current agents and tools. It appends nothing, and calls no model and no
 * `execute`.
 */
export async function checkRuns(context: DriverContext, sessions: Sessions, onDamage: OnDamage): Promise<RunCheck[]> {
  const checks = new Map<string, RunCheck>();
  for (const status of ["queued", "running", "paused"]) {
    for await (const row of runRows(context.store, { status })) {
      const info = await unlessDamaged(row.session, onDamage, () => recordOf(row).info);
      if (info && !info.imported)
        checks.set(row.id, await withoutAsyncContext(() => checkRun(context, sessions, info)));
    }
  }
  return [...checks.values()];
}

async function checkRun(context: DriverContext, sessions: Sessions, info: RunInfo): Promise<RunCheck> {
  const { runId, session, agent, status } = info;
  let obstacles: Obstacle[];
  try {
    obstacles = await sessions.use(session, (journal) => obstaclesOfFamily(context, journal, runId));
  } catch (error) {
    if (!isBelayError(error) || !["newer_format", "journal_damaged", "invalid_config"].includes(error.code))
      throw error;
    obstacles = [cannot(error.message)];
  }
  const worst = obstacles.find(({ verdict }) => verdict === "cannot-continue") ?? obstacles[0];
  const reasons = obstacles.map(({ reason }) => reason);
  return { runId, session, agent, status, verdict: worst?.verdict ?? "resumes", reasons };
}

async function obstaclesOfFamily(context: DriverContext, journal: Journal, runId: string): Promise<Obstacle[]> {
  const root = findRun(journal.state, runId);
  const obstacles: Obstacle[] = [];
  for (const run of root ? [root, ...descendantsOf(journal.state, root)] : [])
    obstacles.push(...(await obstaclesOfRun(context, journal, run)));
  return obstacles;
}

/**
 * A flow's function is not called here, so this cannot see a change in it, nor an agent that only the function names.
 */
async function obstaclesOfRun(context: DriverContext, journal: Journal, run: Run): Promise<Obstacle[]> {
  if (run.ending) return [];
  const { state, session } = journal;
  const agent = context.agents.get(run.agent);
  if (!agent) {
    const mayBeUnlisted = ancestorsOf(state, run).some(isFlow);
    return mayBeUnlisted ? [] : [cannot(`The config has no agent "${run.agent}".`)];
  }
  assertPriced(context.agents, agent, run.ownLimits);
  if (isFlow(run)) return agent.flow ? [] : [cannot(`"${run.agent}" is no longer a flow.`)];
  const manifest = currentManifest(context.manifestOf, agent, { state: seenBy(state, run), session, run });
  // This check often runs in CI before a deploy, where there are no keys, so a missing key is not held against the run.
  if ("code" in manifest && manifest.code !== "missing_key") return [cannot(manifest.message)];

  const obstacles: Obstacle[] = [];
  for (const call of callsOf(run).filter(isUnfinished)) {
    const obstacle = await obstacleOfCall(context, journal, run, call);
    if (obstacle) obstacles.push(obstacle);
  }
  return obstacles;
}

async function obstacleOfCall(
  context: DriverContext,
  journal: Journal,
  run: Run,
  call: ApprovalCall & DelegatedCall,
): Promise<Obstacle | undefined> {
  const stored = call.prepared;
  // A question, a withheld result and a child that has started need no tool any more. A call that was never prepared
  // may never have been valid, so a refusal of it would say nothing about the code.
  if (!stored || stored.question || call.withheld || call.child) return undefined;
  const current = await prepareCall(context, journal, run, call);
  const subject = `${call.tool} ${call.arguments.length > 200 ? `call ${call.id}` : call.arguments}`;
  if ("refusal" in current)
    return cannot(`${subject} can no longer run, and the model would be told: ${current.refusal}`);

  const toolChanged = current.fingerprint !== stored.fingerprint;
  // An approval that is still open is treated as granted, to see whether it would cover the call under the current
  // code.
  const isOpen = call.status === "waiting" || lacksApproval(call, stored);
  const approval: Approval | undefined = isOpen
    ? { ...call.approval, status: "approved", granted: stored }
    : call.approval;
  if (!lacksApproval({ ...call, approval, toolChanged }, current)) return undefined;
  const why = toolChanged
    ? "the tool's description, schema or version has changed"
    : approval
      ? "its final arguments have changed"
      : "today's rule asks for it";
  return { verdict: "needs-approval", reason: `${subject} would need a new approval: ${why}.` };
}
