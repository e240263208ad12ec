// A client's call can reach the server several times: once as its first attempt, and again as each retry. OpenAI's
// clients number the attempts, but give the call no id. So the server keeps a list of the recent calls that one caller
// made with one body, and these pure functions work out from that list which call an attempt belongs to.

/** One call of a client's. A list holds them in the order in which they first arrived. */
export type Call = {
  /** The id of the call's run. It is chosen before the run is stored, so that every attempt starts the same run. */
  runId: string;
  /** The numbers of the attempts that have arrived, in rising order. The first attempt is 0. */
  attempts: number[];
  /**
   * What became of the latest attempt. `waiting`: it has no answer yet, or its server died. `left`: its client went
   * away with no answer. `refused`: it was turned away before a run started. `answered`: the answer was sent, though
   * the server cannot know that it arrived.
   */
  state: "waiting" | "left" | "refused" | "answered";
  /** When the state was last set, in Unix milliseconds. */
  at: number;
  /** Set if this stands for several old calls, of which `runId` is only the first. */
  isMerged?: true;
};

export type Attempt = {
  /** Undefined for a client whose retries look like first attempts. */
  number: number | undefined;
  /** How long the client waits for an answer. */
  timeoutMs: number;
  arrivedAt: number;
  /** The id that the run gets if this attempt is the first to arrive of its call. */
  newRunId: string;
};

/** The call that an attempt belongs to, which is undefined for a new one. Or else the calls that it might belong to. */
type Match = { call: Call | undefined } | { rivals: Call[] };

/** More than any client waits between two attempts. */
const backoffMs = 120_000;
const keptMs = 86_400_000;
const mostCalls = 32;

/** Finds an attempt's call. `hasLeft` says whether its client has already gone. */
export function match(calls: readonly Call[], attempt: Attempt, hasLeft: boolean): Match {
  const { number, timeoutMs, arrivedAt } = attempt;
  const age = ({ at }: Call): number => arrivedAt - at;
  if (number === undefined) return { call: calls.findLast((call) => call.state === "left" && age(call) < backoffMs) };

  const candidates = calls.filter((call) => {
    const steps = number - latestAttempt(call);
    // A call whose server died has no time at which its client left, so it counts for as long as it is kept.
    return steps > 0 && age(call) < (call.state === "waiting" ? keptMs : steps * (timeoutMs + backoffMs));
  });
  if (candidates.length === 0) {
    // An attempt that was held up on its way can arrive after its own retry.
    const rivals = calls.filter((call) => {
      const wasOvertaken = latestAttempt(call) > number && !call.attempts.includes(number);
      return wasOvertaken && (hasLeft || age(call) <= 0 || (isOpen(call) && age(call) < timeoutMs + backoffMs));
    });
    return rivals.length > 0 ? { rivals } : { call: undefined };
  }

  // The newest call was told to try again. This is its retry, unless another call's client is known to have given up.
  const open = candidates.filter(isOpen);
  const newest = candidates.at(-1);
  if (newest?.state === "refused" && !open.some((call) => call.state === "left" || age(call) >= timeoutMs))
    return { call: newest };
  const isClear = open.length === 1 && !candidates.some(({ state }) => state === "refused");
  // With only an answered call to go by, a lost answer looks exactly like a new call whose first attempt was lost.
  return isClear ? { call: open[0] } : { rivals: candidates };
}

/** The list once an attempt has been added to its call, or has begun a new one. */
export function withAttempt(
  calls: readonly Call[],
  call: Call | undefined,
  { number, newRunId, arrivedAt: at }: Attempt,
  state: Call["state"],
): Call[] {
  if (call) {
    const attempts = [...call.attempts, number ?? latestAttempt(call) + 1];
    return calls.map((one) => (one === call ? { ...call, attempts, state, at } : one));
  }
  const all = [...calls.filter((one) => at - one.at < keptMs), { runId: newRunId, attempts: [number ?? 0], state, at }];
  const [oldest, next, ...rest] = all;
  if (all.length <= mostCalls || !oldest || !next) return all;
  // To forget a call would let its retry run again. So the two oldest become one answered call, whose retry is refused.
  const mergedAt = Math.max(oldest.at, next.at);
  return [{ runId: oldest.runId, attempts: [0], state: "answered", at: mergedAt, isMerged: true }, ...rest];
}

export function latestAttempt({ attempts }: Call): number {
  return attempts.at(-1) ?? 0;
}

function isOpen({ state }: Call): boolean {
  return state === "waiting" || state === "left";
}
