import { hash } from "node:crypto";
import type { Memory, NewMemory } from "@agent/contracts";
import { decayed, strengthened } from "./importance.ts";

// What the SQL memories have in common: their rows, and how they rank them.

export type Row = {
  n: number;
  id: string;
  key: string | null;
  source: string | null;
  importance: number;
  created_at: number;
  used_at: number;
  uses: number;
  text: string;
};

/** A row's number and its relevance. */
export type Hit = { n: number; score: number };

/** Neither database keeps a NUL, or half of a character. */
export function storable(text: string): string {
  return text.replaceAll("\0", "").toWellFormed();
}

/** The id comes from what it says, so that storing it again, as after a crash, changes nothing. */
export function identified(scope: string, given: NewMemory): NewMemory & { id: string } {
  const [text, key, source] = [
    storable(given.text),
    given.key && storable(given.key),
    given.source && storable(given.source),
  ];
  const id = `m_${hash("sha256", JSON.stringify([scope, text, key, source]), "hex").slice(0, 12)}`;
  return { ...given, text, key, source, id };
}

/** How many hits each way of searching is asked for. */
export function candidatesFor(limit: number): number {
  return Math.max(50, limit * 3);
}

/** By row number. Each way's scores are taken as shares of its best, since their scales differ. Meaning counts double. */
export function relevanceOf(byText: readonly Hit[], byMeaning: readonly Hit[]): Map<number, number> {
  const relevance = new Map<number, number>();
  for (const [hits, weight] of [
    [byText, 1],
    [byMeaning, 2],
  ] as const) {
    for (const { n, score } of hits)
      relevance.set(n, (relevance.get(n) ?? 0) + (weight * score) / (hits[0]?.score || 1));
  }
  return relevance;
}

/** Rows as they stand at one instant, so that a tick of the clock cannot reorder equal matches. */
export class Moment {
  readonly now = Date.now();
  readonly #halfLifeDays: number;

  constructor(halfLifeDays = 90) {
    this.#halfLifeDays = halfLifeDays;
  }

  importanceOf({ importance, used_at }: Pick<Row, "importance" | "used_at">): number {
    return decayed(importance, used_at, this.now, this.#halfLifeDays);
  }

  best(rows: readonly Row[], relevance: ReadonlyMap<number, number>, limit: number): Row[] {
    const scoreOf = (row: Row): number => (relevance.get(row.n) ?? 0) * (1 + 0.25 * this.importanceOf(row));
    return rows.toSorted((a, b) => scoreOf(b) - scoreOf(a) || b.n - a.n).slice(0, limit);
  }

  readonly used = (row: Row): Row => ({
    ...row,
    importance: strengthened(this.importanceOf(row)),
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
