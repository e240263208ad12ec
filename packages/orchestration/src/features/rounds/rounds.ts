import { isNamedBy } from "@agent/contracts";
import { briefInput } from "../../core/conversation.ts";
import type { CallResult } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { ancestorsOf, isSameCall, preparedOf, runOf } from "../../core/lookups.ts";
import { type Call, type Run, type SessionState, withRun } from "../../core/state.ts";

// Rounds are a flow's tries at the same work, as in reflection. Each is a child that starts afresh, so the flow keeps
// a list of their writes, and one round does not make a change that another has already made.

/** `round` is the round's number, or else the id of the child that it is. `input` is shortened. */
type RoundWrite = Readonly<{ round: string; tool: string; identity: string[]; input: string; result: CallResult }>;

type RoundsRun = Run & { roundWrites?: readonly RoundWrite[] };

export const rounds: Feature = {
  onResult(state, run, call, result) {
    return (result.isError ? [] : roundsAround(state, run, call)).reduce((next, { round, flow }) => {
      const { identity, input } = preparedOf(call);
      const write = { round, tool: call.tool, identity, input: briefInput(input), result };
      return withRun(next, flow, { roundWrites: [...(flow.roundWrites ?? []), write] });
    }, state);
  },
};

/** Each round that the run is part of and that must not repeat this call, with the flow whose round it is. */
function roundsAround(
  state: SessionState,
  run: Run,
  { tool, prepared }: Call,
): { round: string; flow: RoundsRun; buildsOn?: boolean }[] {
  if (!run.parent || !prepared || prepared.effect === "read" || prepared.action) return [];
  return [run, ...ancestorsOf(state, run)].flatMap(({ id, parent }) => {
    if (!parent?.round || isNamedBy(parent.round.repeatable, tool)) return [];
    const { number = id, buildsOn } = parent.round;
    return [{ round: String(number), flow: runOf(state, parent.run), buildsOn }];
  });
}

/**
 * The `result` that an earlier round got for this same call, or else the `reason` why a person must approve it. Empty
 * if neither.
 */
export function earlierRounds(state: SessionState, run: Run, call: Call): { result?: CallResult; reason?: string } {
  let reason: string | undefined;
  for (const { round, flow, buildsOn } of call.attempts.started > 0 ? [] : roundsAround(state, run, call)) {
    const earlier = flow.roundWrites?.filter((write) => write.round !== round) ?? [];
    const like = earlier.findLast(({ tool }) => tool === call.tool);
    const same = earlier.findLast((write) => isSameCall(write, preparedOf(call)));
    // The earlier result is reused only if no later round used the tool, which may have undone it, as by writing the
    // same file.
    if (same && same.round === like?.round) return { result: same.result };
    const other = same ?? (buildsOn ? undefined : (like ?? earlier.at(-1)));
    reason ??=
      other &&
      `An earlier round has already done ${other.tool} ${other.input}, and this call would come on top of that.`;
  }
  return { reason };
}

/**
 * The run within which a flow's step counts as the same call: the outermost flow whose rounds could repeat it, or else
 * its own.
 */
export function stepScope(state: SessionState, run: Run): string {
  return [run, ...ancestorsOf(state, run)].findLast(({ parent }) => parent?.round)?.parent?.run ?? run.id;
}
