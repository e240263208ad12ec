/** A longer delay overflows Node's timers, which then fire at once. */
export const longestTimerMs = 2 ** 31 - 1;
