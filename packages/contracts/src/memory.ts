export type NewMemory = {
  text: string;
  /** From 0 to 1. Default: 0.5. */
  importance?: number;
  /** What it is about, such as "home city". It replaces the memory that has the same key. */
  key?: string;
  /** The ids of memories that it contradicts, and so replaces. */
  replaces?: readonly string[];
  /** Where it came from, such as a file. */
  source?: string;
};

/** `importance` is as of now: it halves with time, and rises with use. */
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

/** Facts that outlast a conversation. Nothing that is done in one scope reads or changes another. */
export interface LongTermMemory {
  /**
   * All or nothing. Storing a text again under the same key and source keeps the memory that has it.
   * With `wholeSource`, the memories of that source that are not among these are removed.
   */
  store(scope: string, memories: readonly NewMemory[], options?: { wholeSource?: string }): Promise<Memory[]>;
  /** Best first. The query is plain text. Being found counts as a use, unless `peek` is set. */
  search(scope: string, query: string, options: { limit: number; peek?: boolean }): Promise<Memory[]>;
  /** Newest first. `after` is the id of the last one of the page before. */
  list(scope: string, query: { limit: number; after?: string; source?: string }): Promise<Memory[]>;
  /** Returns how many there were. */
  remove(scope: string, ids: readonly string[]): Promise<number>;
  /** Removes those whose importance is below `threshold`, and returns how many. */
  forget(scope: string, threshold: number): Promise<number>;
}

/** Turns texts into vectors. Only those of one `id` are ever compared. A transient `BelayError` is survived. */
export interface Embedder {
  readonly id: string;
  embed(texts: readonly string[]): Promise<number[][]>;
}

export type MemorySettings = {
  embedder?: Embedder;
  /** The cosine similarity below which a memory is not found by meaning. Default: 0.2. */
  minSimilarity?: number;
  /** Default: 90. */
  halfLifeDays?: number;
  /** Told when the embedder is down, and full text has had to do. */
  onDegraded?(error: unknown): void;
};
