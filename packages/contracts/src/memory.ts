/** A fact to store in long-term memory. */
export type NewMemory = {
  text: string;
  /** How much the fact matters, from 0 to 1. Default: 0.5. */
  importance?: number;
  /** What the fact is about, such as "home city". It replaces any memory that has the same key. */
  key?: string;
  /** The ids of memories that this fact contradicts. They are removed. */
  replaces?: readonly string[];
  /** Where the fact came from, such as a file's name. */
  source?: string;
  /** The id of the user in whose conversation the fact was learned. Erasing that user removes it. */
  learnedFrom?: string;
};

/**
 * A stored fact. Its `importance` is the current one: it decays with time, and rises each time that a search finds the
 * fact.
 */
export type Memory = {
  id: string;
  text: string;
  importance: number;
  key?: string;
  source?: string;
  createdAt: string;
  usedAt: string;
  uses: number;
};

type StoreOptions = {
  /** Also removes the memories of this source that are not among those being stored, as when a file is read again. */
  wholeSource?: string;
  /** Once this has aborted, nothing should be stored: the run that learned the facts has stopped, and may be erased. */
  signal?: AbortSignal;
  /** The session in which the facts were learned. If that has been deleted meanwhile, the runtime removes them again. */
  session?: string;
};

type SearchOptions = {
  /** The most memories to return. */
  limit: number;
  /** Does not count the search as a use, so the memories' importance stays as it is. */
  peek?: boolean;
};

type ListQuery = {
  /** The most memories to return. */
  limit: number;
  /** The id of the last memory of the previous page. */
  after?: string;
  /** Only the memories that came from this source. */
  source?: string;
};

/**
 * Facts that outlast a conversation. Nothing that is done in one scope reads or changes another. Each user within a
 * scope has a `scope` of their own here: the run's scope, U+001F and the user's id.
 */
export interface LongTermMemory {
  /**
   * Stores all of the memories or none, and returns them. A text that is already stored under the same key and source
   * keeps its existing memory.
   */
  store(scope: string, memories: readonly NewMemory[], options?: StoreOptions): Promise<Memory[]>;
  /** The memories that match a plain-text query, best first. Being found counts as a use, unless `peek` is set. */
  search(scope: string, query: string, options: SearchOptions): Promise<Memory[]>;
  /** One page of the scope's memories, newest first. */
  list(scope: string, query: ListQuery): Promise<Memory[]>;
  /** Removes the memories that have these ids, and returns how many it found. */
  remove(scope: string, ids: readonly string[]): Promise<number>;
  /** Removes the memories whose current importance is below `threshold`, and returns how many there were. */
  forget(scope: string, threshold: number): Promise<number>;
  /**
   * Removes the memories of a scope and of every user within it, and returns how many there were. With `user`, it
   * removes only that user's own, and those of the scope that were `learnedFrom` that user. Without this method, the
   * runtime lists and removes those that it can name.
   */
  erase?(scope: string, user?: string): Promise<number>;
}

/** Turns texts into vectors, so that memories can be searched by meaning. */
export interface Embedder {
  /** Names the embedding model. Only vectors made under the same id are compared. */
  readonly id: string;
  /**
   * One vector for each text, in order. If it throws a transient `BelayError`, memory goes on with full-text search
   * alone.
   */
  embed(texts: readonly string[]): Promise<number[][]>;
  /**
   * Used in place of `embed` by an embedder that has a key for each scope. `scope` is the one that the memory was given.
   * One scope's failure then does not rest the embedder for the others.
   */
  embedFor?(scope: string, texts: readonly string[]): Promise<number[][]>;
}

export type MemorySettings = {
  /** Adds search by meaning. Without it, memories are searched by full text alone. */
  embedder?: Embedder;
  /** The cosine similarity below which a memory is not found by meaning. Default: 0.2. */
  minSimilarity?: number;
  /** How many days it takes for the importance of an unused memory to halve. Default: 90. */
  halfLifeDays?: number;
  /** Called when the embedder has failed for now, and memory goes on with full text alone. */
  onDegraded?(error: unknown): void;
};
