const dayMs = 86_400_000;

/** `importance` is as it stood at `usedAt`. */
export function decayed(importance: number, usedAt: number, now: number, halfLifeDays: number): number {
  return importance * 2 ** (-Math.max(0, now - usedAt) / (halfLifeDays * dayMs));
}

/** Each use closes a fifth of the gap to 1. */
export function strengthened(importance: number): number {
  return importance + (1 - importance) * 0.2;
}
