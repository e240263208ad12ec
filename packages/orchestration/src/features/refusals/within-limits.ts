import { type Command, record } from "../../core/command.ts";
import type { Run } from "../../core/state.ts";
import { requestTokens, reservation, type Spend } from "../budget/budget.ts";
import { affords, budgetLeft } from "../budget/limits.ts";
import { modelInUse } from "../retries/retries.ts";
import { inSession } from "./omit.ts";
import { paceOf } from "./pace.ts";
import { type RefusalEvent, type RefusalState, searchKey, searchOf, tokensSaved } from "./refusals.ts";
import { planFor, reducing, refusalCodes } from "./results.ts";
import { type Group, groupsOf, isConfirmed, isProbe, placesLeftOut, type Search, settled, widened } from "./search.ts";

// A search spends the run's budget, and must leave enough of it for an answer. So when little is left, the run answers
// without the pieces that have not been cleared, and the session's next runs go on with the search.

/** A call is expected to take up to this many times as long as a recent one. */
const timeMargin = 1.5;

/** Takes up what an earlier run has learnt, or changes the run's next attempt to one that its limits have room for. */
export function forSearchWithinLimits(state: RefusalState, run: Run): Command<RefusalEvent> | undefined {
  if (run.kind.type !== "agent") return undefined;
  const search = searchOf(run);
  const next = search ? fitted(state, run, search) : (takenUp(state, run) ?? headStart(state, run));
  return next && record(reducing(run, next));
}

/** The search that an earlier run left unfinished, as far as it applies to this run's conversation. */
function takenUp(state: RefusalState, run: Run): Search | undefined {
  const { search: open, stoppedRun = run.id } = state.openSearches?.[searchKey(run)] ?? {};
  if (!open) return undefined;
  if (open.trying) {
    // Groups are made afresh, since the last run's input has joined them. With room, the whole request is tried first.
    const groups = [open.trying, ...open.groups].filter((group) => group !== "nothing" && canEndInReply(group));
    return attemptsLeft(state, run) > 1 ? undefined : widened(state, run, { ...open, groups });
  }
  const places = [...open.refused, ...open.suspects];
  const known = new Set(groupsOf(state, run).everything.map(({ place }) => String(place)));
  const applies = places.length > 0 && inSession(state, places).length === places.length;
  if (!applies || !places.every((place) => known.has(String(place)))) return undefined;
  // A search that has cost an earlier run its answer must not cost another. A resumed run has been given more room.
  return stoppedRun !== run.id && (isConfirmed(open) || !open.needsProof) ? settled(open) : open;
}

/** Begins a search at once after a failed run, if the limits have no room to be refused for the whole request first. */
function headStart(state: RefusalState, run: Run): Search | undefined {
  const { lastFailure } = state;
  const isOwn = run.parent ? lastFailure?.agent === run.agent : lastFailure?.isTopLevel;
  if (!lastFailure || !isOwn || run.steps + run.model.started > 0) return undefined;
  const { error } = lastFailure;
  if (error.code === "context_overflow" || error.code === "content_filtered") return undefined;
  const left = attemptsLeft(state, run);
  // Any other error has probably passed, so the whole request goes first unless it would be the only one.
  const isShort = refusalCodes.test(error.code) ? left <= 2 : left === 1 && lastFailure.isFromModel;
  const plan = isShort && planFor(state, run, error, true);
  return plan ? widened(state, run, plan) : undefined;
}

/** The attempt to make instead of this one. Undefined if this one fits. */
function fitted(state: RefusalState, run: Run, search: Search): Search | undefined {
  if (budgetLeft(state, run).modelCalls <= 0) return undefined;
  const [left, steps] = [attemptsLeft(state, run), stepsLeft(state, run)];
  const isFirst = run.usage.modelCalls === 0;
  const groups = search.trying ? [search.trying, ...search.groups].filter(canEndInReply) : [];
  // The last attempt is kept for the widest group. Runs that have only one attempt each try the groups in turn.
  if (groups.length > left && !(isFirst && left === 1))
    return widened(state, run, { ...search, groups: groups.slice(-left) });

  const cleared = { ...search, restores: 0, usesReply: true } as const;
  const answer = Array<Spend>(steps).fill(spendOf(state, run, cleared));
  const attempt = spendOf(state, run, search);
  if (left > 1 && affords(state, run, [attempt, ...answer])) return undefined;

  // A refusal costs a call and its time, and only a filter's costs tokens too.
  const isFree = search.error.code !== "content_filtered";
  const mayBeRefused = left > 1 && isFree && affords(state, run, Array<Spend>(steps).fill(attempt));
  if (search.restores > 0 && !mayBeRefused) {
    if (!isFirst) return cleared;
    // No later run will have more room. One turn is risked to see whether the refusal has passed.
    if (isConfirmed(search) || (steps > 1 && !search.needsProof)) return settled(search);
  }
  return isProbe(search) && !search.usesReply ? { ...search, usesReply: true } : undefined;
}

function canEndInReply(group: Group): boolean {
  return group !== "ownAttachments";
}

/** The steps that the run is expected to take from here, which is as many as the last turn took. */
function stepsLeft(state: RefusalState, run: Run): number {
  return Math.max(1, paceOf(state).steps - run.steps);
}

/** How many attempts at this step the limits on calls and on time have room for, besides the later steps. At least one. */
function attemptsLeft(state: RefusalState, run: Run): number {
  const { modelCalls, durationMs } = budgetLeft(state, run);
  const inTime = Math.floor(durationMs / (timeMargin * Math.max(1, paceOf(state).durationMs)));
  return Math.max(1, Math.min(modelCalls, inTime) - (stepsLeft(state, run) - 1));
}

/** What this attempt is expected to use if it is accepted. */
function spendOf(state: RefusalState, run: Run, search: Search): Spend {
  const price = modelInUse(run)?.price;
  const whole = requestTokens(state, { ...run, savedTokens: 0 });
  const { tokens, costUsd } = reservation(whole - tokensSaved(state, run, placesLeftOut(search)), price);
  const output = paceOf(state).outputTokens;
  return { tokens: tokens + output, costUsd: costUsd + (output * (price?.outputPerMTok ?? 0)) / 1e6 };
}
