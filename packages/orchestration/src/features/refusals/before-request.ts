import { estimateMessages, type Limits, type RunError } from "@agent/contracts";
import { type Command, record } from "../../core/command.ts";
import { ancestorsOf } from "../../core/lookups.ts";
import type { Run, SessionState } from "../../core/state.ts";
import { requestTokens, reservation } from "../budget/budget.ts";
import { forSpentBudget, limitsOf } from "../budget/limits.ts";
import { compactedIn } from "../compaction/compaction.ts";
import { modelInUse } from "../retries/retries.ts";
import { withOmissions } from "./omit.ts";
import { type RefusalEvent, type RefusalState, searchOf } from "./refusals.ts";
import { omitting, reducing } from "./results.ts";
import { type Group, groupsOf, type SearchPlan, widened } from "./search.ts";

// The cases in which a request is known to fail before it is sent.

/**
 * Begins a run's first request without what the last run was refused for, so that a filter does not meet that again,
 * and good turns are not compacted to make room for an input that can never fit in the `window`.
 */
export function beforeFirstRequest(state: RefusalState, run: Run, window: () => number): RefusalEvent | undefined {
  const isFirst = run.kind.type === "agent" && run.steps + run.model.started === 0 && !searchOf(run);
  if (!state.lastFailure?.isTopLevel || run.parent || !isFirst) return undefined;
  const { error } = state.lastFailure;
  if (error.code === "content_filtered") return beginning(state, run, { error, groups: ["unanswered", "everything"] });
  const isTooLarge = error.code === "context_overflow" && requestTokens(state, run) > window();
  return isTooLarge ? beginning(state, run, { error, groups: ["earlierInputs"] }) : undefined;
}

/** The last resort after an overflow that compaction cannot help. A policy that never compacts keeps answered turns. */
export function afterCompactionFailed(
  state: SessionState,
  run: Run,
  { code, message }: RunError,
): RefusalEvent | undefined {
  const groups: Group[] =
    compactedIn(state.conversation).count > 0 ? ["earlierInputs", "everything"] : ["earlierInputs"];
  return beginning(state, run, { error: { code, message }, groups, isLastResort: true });
}

/** Leaves out an earlier run's input that by itself passes a limit on tokens or cost, if the run can then go on. */
export function forUnaffordableInput(state: SessionState, run: Run, limits: Limits): Command<RefusalEvent> | undefined {
  if (run.kind.type !== "agent" || run.steps + run.model.started > 0) return undefined;
  const all = [limits, ...ancestorsOf(state, run).map(limitsOf)];
  const pieces = groupsOf(state, run).earlierInputs.filter(({ content }) => {
    const needed = reservation(estimateMessages([{ role: "user", content: [content] }]), modelInUse(run)?.price);
    return all.some(({ tokens = Infinity, costUsd = Infinity }) => needed.tokens > tokens || needed.costUsd > costUsd);
  });
  const places = pieces.map(({ place }) => place);
  const helps = places.length > 0 && !forSpentBudget(withOmissions(state, places), run, limits);
  return helps ? record(omitting(run, "budget_exceeded", pieces)) : undefined;
}

function beginning(state: SessionState, run: Run, plan: SearchPlan): RefusalEvent | undefined {
  const search = widened(state, run, plan);
  return search && reducing(run, search);
}
