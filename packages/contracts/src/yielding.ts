// Long work shares the event loop in slices. An `await` alone does not let other requests or lease renewals run, since
// SQLite and the store in memory answer without the loop turning. The slice belongs to the process and not to one job,
// so many short jobs in a row yield too, and long jobs go on one at a time, however many there are.

/** Short, because each delta of a streamed reply may have to wait for one slice. */
const sliceMs = 5;
/** Between two slices the loop turns this many times, or for this long. An idle loop's turns take microseconds. */
const [restTurns, restMs] = [32, 35];
/**
 * A slice runs over when a piece of its work, such as a photo, cannot be cut smaller. If a reply is being streamed, long
 * work then pauses for this many times the excess, up to a limit. So it cannot delay one delta after another.
 */
const [pausePerExcess, longestPauseMs] = [2, 200];

/** Taken at import, so that fake timers in a user's tests cannot leave work waiting for ever. */
const { setImmediate: afterPendingIo, setTimeout: afterDelay, performance: stopwatch } = globalThis;

/** Wakes each job that has yielded, in the order in which they will go on. */
const waiting: (() => void)[] = [];
let sliceEnd: number | undefined;
/** Whether the present slice was given to a job that had yielded. */
let isResumed = false;
let isWatching = false;
let rest = { turns: 0, until: 0, pauseUntil: 0 };
/** Whether a delta has come since the last job was resumed. */
let hasStreamed = false;
let isPaused = false;

/** Whether the present slice is spent. For loops so hot that an `await` in each round would slow them. */
export function isYieldDue(): boolean {
  const now = stopwatch.now();
  sliceEnd ??= now + sliceMs;
  watchForTurn();
  return now > sliceEnd;
}

/** Await this between the pieces of long work. After about 5 ms of work, it waits for the event loop to turn. */
export function yieldIfDue(): Promise<void> | undefined {
  if (!isYieldDue()) return undefined;
  // Work that arrives in this turn gets a slice of its own, so a short request does not queue behind the long ones.
  if (isResumed) [sliceEnd, isResumed] = [undefined, false];
  return new Promise((resume) => waiting.push(resume));
}

/** Call this for each delta of a streamed reply, so that long work leaves room for the next ones. */
export function noteDelta(): void {
  hasStreamed = true;
}

function watchForTurn(): void {
  if (isWatching) return;
  isWatching = true;
  let resumedAt: number | undefined;
  afterPendingIo(() => {
    [sliceEnd, isResumed, isWatching] = [undefined, false, false];
    if (waiting.length === 0 || isPaused) return;
    const now = stopwatch.now();
    if (rest.turns-- > 0 && now < rest.until) return watchForTurn();
    if (hasStreamed && now < rest.pauseUntil) return pause(rest.pauseUntil - now);
    [resumedAt, sliceEnd, isResumed, hasStreamed] = [now, now + sliceMs, true, false];
    watchForTurn();
    waiting.shift()?.();
  });
  // The job that was resumed runs between these two callbacks, and nothing else does.
  afterPendingIo(() => resumedAt !== undefined && planRest(resumedAt));
}

function planRest(resumedAt: number): void {
  const now = stopwatch.now();
  const pauseMs = Math.min((now - resumedAt - sliceMs) * pausePerExcess, longestPauseMs);
  rest = { turns: restTurns, until: resumedAt + sliceMs + restMs, pauseUntil: now + pauseMs };
}

function pause(ms: number): void {
  isPaused = true;
  afterDelay(() => {
    [isPaused, hasStreamed] = [false, false];
    watchForTurn();
  }, ms);
}
