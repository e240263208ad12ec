import { type LongTermMemory, type Memory, memoryScope, type NewMemory, type ToolContext } from "@agent/contracts";

/** Whose memories an agent keeps. A run that has no user always has its scope's. */
export type MemoryOwner = "user" | "scope";

/** Long-term memory as one run sees it. */
export type RunMemory = {
  store(facts: readonly NewMemory[]): Promise<Memory[]>;
  /** Searches the run's own memories and, for a user, the scope's documents. */
  recall(query: string, limit: number): Promise<Memory[]>;
  /** Searches the run's own memories, without counting as a use of them. */
  peek(query: string, limit: number): Promise<Memory[]>;
  newest(limit: number): Promise<Memory[]>;
  remove(id: string): Promise<number>;
};

/** How many of the scope's best matches are looked through for documents. */
const mostShared = 100;

/** The scope and the user come from the run, so a model cannot reach another's memories. */
export function runMemory(memory: LongTermMemory, per: MemoryOwner, context: ToolContext): RunMemory {
  const { scope, user, session, signal } = context;
  const shared = memoryScope(scope);
  const own = per === "user" ? memoryScope(scope, user?.id) : shared;
  return {
    store: (facts) =>
      memory.store(own, user ? facts.map((fact) => ({ ...fact, learnedFrom: user.id })) : facts, { session, signal }),
    async recall(query, limit) {
      const found = await memory.search(own, query, { limit });
      if (own === shared) return found;
      // No model can give a memory a source, so one that has a source was not learned in someone's conversation.
      const ofScope = await memory.search(shared, query, { limit: mostShared, peek: true });
      const documents = ofScope.filter(({ source }) => source !== undefined);
      return alternating(found, documents).slice(0, limit);
    },
    peek: (query, limit) => memory.search(own, query, { limit, peek: true }),
    newest: (limit) => memory.list(own, { limit }),
    remove: (id) => memory.remove(own, [id]),
  };
}

/** Two searches give no scores that could be compared, so their results take turns. */
function alternating(first: readonly Memory[], second: readonly Memory[]): Memory[] {
  const turns = Array.from({ length: Math.max(first.length, second.length) }, (_, at) => [first[at], second[at]]);
  return turns.flat().filter((one) => one !== undefined);
}
