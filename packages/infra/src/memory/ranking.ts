import type { Memory } from "@agent/contracts";
import type { Row } from "./rows.ts";

const dayMs = 86_400_000;

/**
 * Ranks and converts rows as of one instant. Importance decays with time, so reading the clock for each row could
 * reorder equal matches.
 */
export class Ranking {
  readonly now = Date.now();
  readonly #halfLifeDays: number;

  constructor(halfLifeDays = 90) {
    this.#halfLifeDays = halfLifeDays;
  }

  /** The stored importance, halved for each half-life since the memory was last used. */
  importanceOf({ importance, used_at }: Pick<Row, "importance" | "used_at">): number {
    return importance * 2 ** (-Math.max(0, this.now - used_at) / (this.#halfLifeDays * dayMs));
  }

  /** The ids of the rows whose importance has fallen below `threshold`. */
  idsBelow(threshold: number, rows: readonly Pick<Row, "id" | "importance" | "used_at">[]): string[] {
    return rows.filter((row) => this.importanceOf(row) < threshold).map(({ id }) => id);
  }

  /** The most relevant rows. Importance adds up to a quarter to a row's score, and the newer row wins a tie. */
  best(rows: readonly Row[], relevance: ReadonlyMap<number, number>, limit: number): Row[] {
    const scoreOf = (row: Row): number => (relevance.get(row.n) ?? 0) * (1 + 0.25 * this.importanceOf(row));
    return rows.toSorted((a, b) => scoreOf(b) - scoreOf(a) || b.n - a.n).slice(0, limit);
  }

  /** The row after one more use, which closes a fifth of the gap between its importance and 1. */
  readonly used = (row: Row): Row => ({
    ...row,
    importance: this.importanceOf(row) + (1 - this.importanceOf(row)) * 0.2,
    used_at: this.now,
    uses: row.uses + 1,
  });

  readonly toMemory = (row: Row): Memory => ({
    id: row.id,
    text: row.text,
    importance: this.importanceOf(row),
    ...(row.key !== null && { key: row.key }),
    ...(row.source !== null && { source: row.source }),
    createdAt: new Date(row.created_at).toISOString(),
    usedAt: new Date(row.used_at).toISOString(),
    uses: row.uses,
  });
}
