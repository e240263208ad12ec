import type { LongTermMemory, MemorySettings } from "./memory.ts";

/** An index row for a run. Orchestration computes it; `json` means nothing to the store. */
export type RunRow = { id: string; session: string; scope?: string; status: string; json: string };
export type InterruptRow = { id: string; session: string; scope?: string; open: boolean; json: string };

export type Batch = {
  /** How many events the journal must hold now. 0 creates the session. */
  expectedSeq: number;
  /** The driver's lease. Other writers leave it out. */
  epoch?: number;
  events: readonly string[];
  /** When the session next has work, in Unix milliseconds; null when it has none. */
  dueAt: number | null;
  /** The batch must survive a power cut once `append` resolves. */
  sync?: boolean;
  /** Content-addressed text, kept until every session that stored it is deleted. */
  blobs?: readonly { hash: string; text: string }[];
  /** Inserted, or replaced by id. */
  runs?: readonly RunRow[];
  interrupts?: readonly InterruptRow[];
};

/** `moved`: the journal is not at `expectedSeq`. `fenced`: the lease changed hands. `taken`: another session has that run id. */
export type AppendResult = "stored" | "moved" | "fenced" | "taken";

export type SessionHead = { seq: number; dueAt: number | null; leased: boolean };
/** `scope` is that of its runs, and `updatedAt` the time of its last append, in Unix milliseconds. */
export type SessionRow = { session: string; scope?: string; seq: number; updatedAt: number };
export type DueSession = { session: string; seq: number; dueAt: number };
export type Snapshot = { seq: number; text: string };

/** `after` is the id of the last row of the page before. */
export type RowQuery = { session?: string; scope?: string; after?: string; limit: number };

/**
 * Journals, leases, blobs and index rows. A store never interprets an event, and gives text back exactly.
 * A session's events are numbered from 1. Leases run on the store's clock.
 */
export interface Store {
  /** All or nothing. `fenced` wins over `moved`. */
  append(session: string, batch: Batch): Promise<AppendResult>;
  /** The events numbered above `after`, in order: all of them, or the first `limit`. */
  read(session: string, after: number, limit?: number): Promise<string[]>;
  head(session: string): Promise<SessionHead | undefined>;
  /** Sessions with no lease that are due by `until`, earliest first. `after` is the last one of the page before. */
  due(query: { until: number; after?: DueSession; limit: number }): Promise<DueSession[]>;

  /** An epoch above all of the session's earlier ones, or undefined if it is leased or does not exist. */
  acquire(session: string, ttlMs: number): Promise<number | undefined>;
  /** The journal's length, or undefined if the lease changed hands. An expired lease that nobody took still renews. */
  renew(session: string, epoch: number, ttlMs: number): Promise<number | undefined>;
  /** With `expectedSeq`, keeps the lease if the journal has moved, so that its holder sees the new work. */
  release(session: string, epoch: number, expectedSeq?: number): Promise<"released" | "moved" | "fenced">;

  blob(hash: string): Promise<string | undefined>;
  /** A cache of one snapshot per session. A store may forget it at any time. */
  snapshot(session: string): Promise<Snapshot | undefined>;
  saveSnapshot(session: string, snapshot: Snapshot): Promise<void>;

  run(id: string): Promise<RunRow | undefined>;
  /** Newest first. */
  runs(query: RowQuery & { status?: string }): Promise<RunRow[]>;
  interrupt(id: string): Promise<InterruptRow | undefined>;
  /** The open ones, oldest first. */
  interrupts(query: RowQuery): Promise<InterruptRow[]>;
  /** How many runs have that status, or how many interrupts are open. */
  count(what: "queued" | "running" | "interrupts"): Promise<number>;

  /** Newest first, by when they began. `after` is the last session of the page before. */
  sessions(query: Omit<RowQuery, "session"> & { updatedBefore?: number }): Promise<SessionRow[]>;
  /** Removes all that the session stored, unless it is leased, or is not at `expectedSeq` when that is given. */
  deleteSession(session: string, expectedSeq?: number): Promise<"deleted" | "missing" | "leased" | "moved">;

  /** The long-term memory that is kept beside the journals, if this store has one. It closes with the store. */
  memory?(settings?: MemorySettings): Promise<LongTermMemory>;
  close(): Promise<void>;
}
