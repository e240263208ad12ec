import { isBelayError, type RunCheck, type RunInfo } from "@agent/contracts";
import { ancestorsOf, descendantsOf, findRun, isFlow, isUnfinished, type Run } from "../core/state.ts";
import type { DriverContext } from "../driver/context.ts";
import { currentManifest } from "../driver/current-manifest.ts";
import type { Approval, ApprovalCall } from "../features/approvals/approvals.ts";
import { lacksApproval } from "../features/approvals/asking.ts";
import { assertPriced } from "../features/budget/limits.ts";
import { seenBy } from "../features/children/child-conversation.ts";
import type { DelegatedCall } from "../features/children/children.ts";
import { recordOf } from "../journal/index-rows.ts";
import type { Journal } from "../journal/journal.ts";
import { prepareCall } from "./prepare-call.ts";
import type { Sessions } from "./sessions.ts";

type Effect = { verdict: Exclude<RunCheck["verdict"], "resumes">; reason: string };

const page = 500;
const cannot = (reason: string): Effect => ({ verdict: "cannot-continue", reason });

/** Compares every unfinished run with the current agents and tools. It appends nothing, and calls no model and no `execute`. */
export async function checkRuns(context: DriverContext, sessions: Sessions): Promise<RunCheck[]> {
  const checks = new Map<string, RunCheck>();
  for (const status of ["queued", "running", "paused"]) {
    for (let after: string | undefined, isLast = false; !isLast; ) {
      const rows = await context.store.runs({ status, after, limit: page });
      for (const { info } of rows.map(recordOf))
        if (!info.imported) checks.set(info.runId, await checkRun(context, sessions, info));
      after = rows.at(-1)?.id;
      isLast = rows.length < page;
    }
  }
  return [...checks.values()];
}

async function checkRun(
  context: DriverContext,
  sessions: Sessions,
  { runId, session, agent, status }: RunInfo,
): Promise<RunCheck> {
  let effects: Effect[];
  try {
    effects = await sessions.use(session, (journal) => effectsOn(context, journal, runId));
  } catch (error) {
    if (!isBelayError(error) || !["newer_format", "journal_damaged", "invalid_config"].includes(error.code))
      throw error;
    effects = [cannot(error.message)];
  }
  const worst = effects.find(({ verdict }) => verdict === "cannot-continue") ?? effects[0];
  return {
    runId,
    session,
    agent,
    status,
    verdict: worst?.verdict ?? "resumes",
    reasons: effects.map(({ reason }) => reason),
  };
}

async function effectsOn(context: DriverContext, journal: Journal, runId: string): Promise<Effect[]> {
  const root = findRun(journal.state, runId);
  const effects: Effect[] = [];
  for (const run of root ? [root, ...descendantsOf(journal.state, root)] : [])
    effects.push(...(await effectsOnOne(context, journal, run)));
  return effects;
}

/** A flow's function is not called, so neither a change in it nor an agent that only it names is seen. */
async function effectsOnOne(context: DriverContext, journal: Journal, run: Run): Promise<Effect[]> {
  if (run.ending) return [];
  const agent = context.agents.get(run.agent);
  if (!agent) {
    const mayBeUnlisted = ancestorsOf(journal.state, run).some(isFlow);
    return mayBeUnlisted ? [] : [cannot(`The config has no agent "${run.agent}".`)];
  }
  assertPriced(context.agents, agent, run.ownLimits);
  if (isFlow(run)) return agent.flow ? [] : [cannot(`"${run.agent}" is no longer a flow.`)];
  const manifest = currentManifest(context, agent, {
    state: seenBy(journal.state, run),
    session: journal.session,
    run,
  });
  // Where a deploy is gated, there may be no keys.
  if ("code" in manifest && manifest.code !== "missing_key") return [cannot(manifest.message)];

  const effects: Effect[] = [];
  for (const call of run.calls.filter(isUnfinished)) {
    const effect = await effectOn(context, journal, run, call);
    if (effect) effects.push(effect);
  }
  return effects;
}

async function effectOn(
  context: DriverContext,
  journal: Journal,
  run: Run,
  call: ApprovalCall & DelegatedCall,
): Promise<Effect | undefined> {
  const stored = call.prepared;
  // A reply needs no tool, and a call that was never prepared may never have been valid.
  if (!stored || stored.question || call.withheld || call.child) return undefined;
  const today = await prepareCall(context, journal, run, call);
  const subject = `${call.tool} ${call.arguments.length > 200 ? `call ${call.id}` : call.arguments}`;
  if ("refusal" in today) return cannot(`${subject} can no longer run, and the model would be told: ${today.refusal}`);

  const toolChanged = today.fingerprint !== stored.fingerprint;
  // An open approval is taken as given, since the question is whether it would still count.
  const isOpen = call.status === "waiting" || lacksApproval(call, stored);
  const approval: Approval | undefined = isOpen
    ? { ...call.approval, status: "approved", granted: stored }
    : call.approval;
  if (!lacksApproval({ ...call, approval, toolChanged }, today)) return undefined;
  const why = toolChanged
    ? "the tool's description, schema or version has changed"
    : approval
      ? "its final arguments have changed"
      : "today's rule asks for it";
  return { verdict: "needs-approval", reason: `${subject} would need a new approval: ${why}.` };
}
