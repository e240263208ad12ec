import type { Ids } from "@agent/contracts";

/** Numbers from 0 up to 1, from a linear congruential generator. The same seed gives the same numbers. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Ids in the forms of the real ones, and like those in no order. Engines that share a store must share one of these. */
export function seededIds(seed: number): Ids {
  const random = seededRandom(seed);
  const digits = (length: number, radix = 36): string =>
    Array.from({ length }, () => Math.floor(random() * radix).toString(radix)).join("");
  return {
    run: () => `r_${digits(14)}`,
    session: () => `s_${digits(14)}`,
    interrupt: () => `i_${digits(14)}`,
    call: () => digits(9),
    trace: () => digits(32, 16),
  };
}
