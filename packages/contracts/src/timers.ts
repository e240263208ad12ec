/** A longer delay overflows Node's timers, which then fire at once. */
export const longestTimerMs = 2 ** 31 - 1;

/** The last moment that a `Date` can hold. */
export const endOfTime = 8.64e15;
