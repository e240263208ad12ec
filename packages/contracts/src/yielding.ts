// Long work shares the event loop in slices. An `await` alone does not let other requests or lease renewals run, since
// SQLite and the store in memory answer without the loop turning. The slice belongs to the process and not to one job,
// so many short jobs in a row yield too, and long jobs go on one at a time, however many there are.

/** Short, because each delta of a streamed reply may have to wait for one slice. */
const sliceMs = 5;
/** Between two slices the loop turns this many times, or for this long. An idle loop's turns take microseconds. */
const [restTurns, restMs] = [32, 35];

/** Taken at import, so that fake timers in a user's tests cannot leave work waiting for ever. */
const { setImmediate: afterPendingIo, performance: stopwatch } = globalThis;

/** Wakes each job that has yielded, in the order in which they will go on. */
const waiting: (() => void)[] = [];
let sliceEnd: number | undefined;
/** Whether the present slice was given to a job that had yielded. */
let isResumed = false;
let isWatching = false;
let rest = { turns: 0, until: 0 };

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

function watchForTurn(): void {
  if (isWatching) return;
  isWatching = true;
  afterPendingIo(() => {
    const resume = rest.turns-- > 0 && stopwatch.now() < rest.until ? undefined : waiting.shift();
    [sliceEnd, isResumed, isWatching] = [undefined, resume !== undefined, false];
    if (resume || waiting.length > 0) watchForTurn();
    if (!resume) return;
    rest = { turns: restTurns, until: stopwatch.now() + sliceMs + restMs };
    resume();
  });
}
