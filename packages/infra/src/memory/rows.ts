import { hash } from "node:crypto";
import type { NewMemory } from "@agent/contracts";

/** A memory as both databases keep it. */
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

/** How many memories one transaction removes, so that forgetting many does not keep other writers waiting. */
export const removedAtOnce = 200;

/** Removes what SQLite and PostgreSQL cannot store as text: NUL characters and lone surrogates. */
export function storable(text: string): string {
  return text.replaceAll("\0", "").toWellFormed();
}

/**
 * Gives a memory an id that is a hash of its content, so that storing it again, as after a crash, adds no duplicate.
 */
export function withId(scope: string, given: NewMemory): NewMemory & { id: string } {
  const text = storable(given.text);
  const key = given.key && storable(given.key);
  const source = given.source && storable(given.source);
  const id = `m_${hash("sha256", JSON.stringify([scope, text, key, source]), "hex").slice(0, 12)}`;
  return { ...given, text, key, source, id };
}
