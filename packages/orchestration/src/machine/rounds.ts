import { isNamedBy } from "@agent/contracts";
import type { CallResult } from "../journal/events.ts";
import { type Call, expected, findRun, isSameCall, type Run, type SessionState, withRun } from "./state.ts";
import { ancestorsOf } from "./tree.ts";
import { briefInput } from "./writes.ts";

// Rounds are tries at the same work, as in reflection. Each starts afresh, so the journal must keep one from doing again
// what another did.

/** Each round that the run is part of, with the flow that holds their ledger. */
function roundsAround(
  state: SessionState,
  run: Run,
  { tool, prepared }: Call,
): { round: string; holder: Run; buildsOn?: boolean }[] {
  if (!run.parent || !prepared || prepared.effect === "read" || prepared.action) return [];
  return [run, ...ancestorsOf(state, run)].flatMap(({ id, parent }) => {
    if (!parent?.round || isNamedBy(parent.round.repeatable, tool)) return [];
    const { number = id, buildsOn } = parent.round;
    return [{ round: String(number), holder: expected(findRun(state, parent.run), "a run"), buildsOn }];
  });
}

export function withDeed(state: SessionState, run: Run, call: Call, result: CallResult): SessionState {
  const { identity = [], input = null } = call.prepared ?? {};
  return roundsAround(state, run, call).reduce((next, { round, holder }) => {
    const deed = { round, tool: call.tool, identity, input: briefInput(input), result };
    return withRun(next, holder, { ledger: [...(holder.ledger ?? []), deed] });
  }, state);
}

/** The result that an earlier round got for this call, or else why a person must be asked. Undefined if neither. */
export function lookBack(
  state: SessionState,
  run: Run,
  call: Call,
): { result: CallResult } | { note: string } | undefined {
  const { prepared } = call;
  let note: string | undefined;
  for (const { round, holder, buildsOn } of call.attempts.started > 0 ? [] : roundsAround(state, run, call)) {
    const earlier = holder.ledger?.filter((deed) => deed.round !== round) ?? [];
    const like = earlier.findLast(({ tool }) => tool === call.tool);
    const same = prepared && earlier.findLast((deed) => isSameCall(deed, prepared));
    // A round in between may have undone it, as by writing the same file.
    if (same && same.round === like?.round) return { result: same.result };
    const other = same ?? (buildsOn ? undefined : (like ?? earlier.at(-1)));
    note ??=
      other &&
      `An earlier round has already done ${other.tool} ${other.input}, and this call would come on top of that.`;
  }
  return note === undefined ? undefined : { note };
}

/** What a flow's step is known by, besides its name: the outermost flow whose rounds could repeat it, or else its own run. */
export function stepScope(state: SessionState, run: Run): string {
  return [run, ...ancestorsOf(state, run)].findLast(({ parent }) => parent?.round)?.parent?.run ?? run.id;
}
