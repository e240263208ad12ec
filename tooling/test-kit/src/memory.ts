import type { LongTermMemory, Memory } from "@agent/contracts";

const day = "2030-01-01T00:00:00.000Z";
const wordsOf = (text: string): string[] => text.toLowerCase().match(/\w{4,}/g) ?? [];

/** Finds the memories that share a word of four letters or more with the query. Keys and importance have no effect. */
export function fakeMemory(): Pick<LongTermMemory, "store" | "search" | "list"> {
  const scopes = new Map<string, Memory[]>();
  const all = (scope: string): Memory[] => scopes.get(scope) ?? [];
  let count = 0;
  return {
    store: async (scope, memories) =>
      memories.map(({ text, source, replaces = [], importance = 0.5 }) => {
        const id = all(scope).find((known) => known.text === text)?.id ?? `m_${++count}`;
        const memory = { id, text, source, importance, createdAt: day, usedAt: day, uses: 0 };
        scopes.set(scope, [memory, ...all(scope).filter((known) => ![id, ...replaces].includes(known.id))]);
        return memory;
      }),
    search: async (scope, query, { limit }) =>
      all(scope)
        .filter(({ text }) => wordsOf(query).some((word) => text.toLowerCase().includes(word)))
        .slice(0, limit),
    list: async (scope, { limit }) => all(scope).slice(0, limit),
  };
}
