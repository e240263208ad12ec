import type { LongTermMemory, MemorySettings } from "./memory.ts";

/**
 * An index row, by which runs are found and listed. Orchestration computes it, and the store does not interpret `json`.
 * `user` is the id of the run's user. A store that does not list by user need not keep it.
 */
export type RunRow = { id: string; session: string; scope?: string; user?: string; status: string; json: string };
export type InterruptRow = { id: string; session: string; scope?: string; open: boolean; json: string };

/**
 * What a run is found by. `createdAt` is in Unix milliseconds. `text` is its input and answer, with case and accents
 * already taken out.
 */
export type RunText = { id: string; createdAt: number; text: string };

/** What one `append` stores in a session. */
export type Batch = {
  /** How many events the journal must hold now. 0 creates the session. */
  expectedSeq: number;
  /** The epoch of the writer's lease, from `acquire`. A writer that holds no lease leaves it out. */
  epoch?: number;
  events: readonly string[];
  /** When the session next has work, in Unix milliseconds; null when it has none. */
  dueAt: number | null;
  /** The batch must survive a power cut once `append` resolves. */
  sync?: boolean;
  /** Content-addressed text, kept until every session that stored it is deleted. */
  blobs?: readonly { hash: string; text: string }[];
  /** Index rows to insert. Each replaces any row that has the same id. */
  runs?: readonly RunRow[];
  interrupts?: readonly InterruptRow[];
  /** The texts of some of `runs`. The others then have none. Given only to a store that has `searchRuns`. */
  texts?: readonly RunText[];
};

/**
 * `moved`: the journal is not at `expectedSeq`. `fenced`: the lease is no longer the writer's. `taken`: another session
 * has one of the batch's run ids.
 */
export type AppendResult = "stored" | "moved" | "fenced" | "taken";

export type SessionHead = { seq: number; dueAt: number | null; leased: boolean };
/**
 * A session in a list. `scope` is that of its runs, and `user` is its owner: the user of its first run. `updatedAt` is
 * the time of its last append, in Unix milliseconds.
 */
export type SessionRow = { session: string; scope?: string; user?: string; seq: number; updatedAt: number };
/** A session that has work due. A store that has no `dueScopes` may leave `scope` out. */
export type DueSession = { session: string; scope?: string; seq: number; dueAt: number };
/** How many runs of one scope are queued or running. Runs that have no scope are counted together. */
export type ScopeCount = { scope?: string; count: number };
export type Snapshot = { seq: number; text: string };

/** What one `repair` changes in a session. Removals come first. */
export type Repair = {
  /** How many events the journal must hold now. */
  expectedSeq: number;
  /** The ids of this session's rows to remove, and the hashes of blobs. The next batch that has such a blob restores it. */
  remove?: { runs?: readonly string[]; interrupts?: readonly string[]; blobs?: readonly string[] };
  /** Each replaces every field of the row that has the same id, and keeps that row's place in lists. */
  runs?: readonly RunRow[];
  interrupts?: readonly InterruptRow[];
};

/** Something wrong with a store, and the session that it concerns, if that is known. */
export type StoreProblem = { session?: string; message: string };

/** Selects one page of index rows. */
export type RowQuery = {
  /** Only the rows of this session. */
  session?: string;
  /** Only the rows of this tenant or user. */
  scope?: string;
  /**
   * Only the runs of the user who has this id, or the sessions that this user owns. A store may ignore it, and the
   * runtime then filters the rows itself.
   */
  user?: string;
  /** The id of the last row of the previous page. For a list of sessions, the last session's name. */
  after?: string;
  /** The most rows to return. */
  limit: number;
};

type SizedQuery = RowQuery & {
  /**
   * Lets the store end the page with the row that brings it to this many bytes. A short page is then not the last one:
   * only an empty page is.
   */
  maxBytes?: number;
};

type RunQuery = SizedQuery & {
  /** Only the runs that have this status. */
  status?: string;
};

/** Selects one page of the runs that a search finds. */
export type SearchQuery = RunQuery & {
  /** Only the runs whose text includes each of these, exactly. None is empty or holds a space. */
  terms: readonly string[];
  /** Only the runs that were created at or after this time, in Unix milliseconds. */
  since?: number;
  /** Only the runs that were created before this time, in Unix milliseconds. */
  until?: number;
};

type SessionQuery = Omit<RowQuery, "session"> & {
  /** Only the sessions whose last append was before this time, in Unix milliseconds. */
  updatedBefore?: number;
};

type DueQuery = Pick<RowQuery, "limit"> & {
  /** Only the sessions that are due at or before this time, in Unix milliseconds. */
  until: number;
  /** The last session of the previous page. */
  after?: DueSession;
  /** Only this scope's sessions, or with null those that have no scope. Given only to a store that has `dueScopes`. */
  scope?: string | null;
};

/**
 * Keeps each session's journal and lease, with blobs and index rows. A store never interprets an event, and gives text
 * back exactly as it was stored.
 * A session's events are numbered from 1. Leases expire by the store's own clock, and should last as long as they
 * were asked for even if that clock is set back or forward.
 */
export interface Store {
  /**
   * Stores all of the batch or none of it. If both `fenced` and `moved` apply, the result is `fenced`.
   * If it rejects, the batch may be stored already. It must not be stored later, unless the code is `store_unreachable`.
   */
  append(session: string, batch: Batch): Promise<AppendResult>;
  /**
   * The events numbered above `after`, in order: all of them, or the first `limit`. An event that has been lost is given
   * as "". With `maxBytes`, the store may stop after the event that brings the page to that size.
   */
  read(session: string, after: number, limit?: number, maxBytes?: number): Promise<string[]>;
  /**
   * The length of the session's journal, when it is next due and whether it is leased. Undefined if it does not exist.
   */
  head(session: string): Promise<SessionHead | undefined>;
  /**
   * One page of the sessions that have work due and are not leased, earliest first. It should also list a session that
   * has a queued or running run and is due over two seconds after `until`, since only a wrong clock causes that.
   */
  due(query: DueQuery): Promise<DueSession[]>;
  /** The scopes of the sessions that `due` would list, each once and in any order. Null stands for no scope. */
  dueScopes?(until: number): Promise<(string | null)[]>;

  /**
   * Leases the session for `ttlMs`. Returns the lease's epoch, a number above all of the session's earlier ones, or
   * undefined if the session is already leased or does not exist.
   */
  acquire(session: string, ttlMs: number): Promise<number | undefined>;
  /**
   * Extends the lease to `ttlMs` from now. Returns the journal's length, or undefined if the lease has been released or
   * taken over. An expired lease that nobody took can still be renewed.
   */
  renew(session: string, epoch: number, ttlMs: number): Promise<number | undefined>;
  /**
   * Gives up the lease. If the journal is no longer at `expectedSeq`, it keeps the lease and returns `moved`, so that
   * the holder sees the new work.
   */
  release(session: string, epoch: number, expectedSeq?: number): Promise<"released" | "moved" | "fenced">;

  /** The text that a batch stored under this hash, if any. */
  blob(hash: string): Promise<string | undefined>;
  /** The session's latest snapshot. Snapshots are only a cache, so a store may forget one at any time. */
  snapshot(session: string): Promise<Snapshot | undefined>;
  /** Replaces the session's snapshot. */
  saveSnapshot(session: string, snapshot: Snapshot): Promise<void>;

  /** The index row of the run that has this id, if any. */
  run(id: string): Promise<RunRow | undefined>;
  /** One page of runs, newest first. */
  runs(query: RunQuery): Promise<RunRow[]>;
  /**
   * As `runs`, for the runs whose `RunText` matches. A store has this, `runsWithoutText` and `saveTexts`, or none of
   * them. Without them, a search reads each run's journal.
   */
  searchRuns?(query: SearchQuery): Promise<RunRow[]>;
  /** As `runs`, for those whose row was last written without a text: by a batch, a repair or an earlier release. */
  runsWithoutText?(query: Pick<SizedQuery, "after" | "limit" | "maxBytes">): Promise<RunRow[]>;
  /** Gives each run its text, unless its row has been removed or no longer holds `json`. */
  saveTexts?(texts: readonly (RunText & { json: string })[]): Promise<void>;
  /**
   * Whether the search may be used with this `append`. A store from `openStore` accepts only its own, so a wrapper that
   * replaces `append` is given no texts.
   */
  searchesFor?(append: Store["append"]): boolean;
  /** The index row of the interrupt that has this id, whether it is open or closed. */
  interrupt(id: string): Promise<InterruptRow | undefined>;
  /** One page of the open interrupts, oldest first. */
  interrupts(query: Omit<SizedQuery, "user">): Promise<InterruptRow[]>;
  /** One page of the closed interrupts, the latest to close first. Without it, there is no history of answers. */
  closedInterrupts?(query: Omit<SizedQuery, "user">): Promise<InterruptRow[]>;
  /** How many interrupts are open, of all or of one scope. Without both this and `closedInterrupts`, they are listed to be counted. */
  countInterrupts?(query: Pick<RowQuery, "scope">): Promise<number>;
  /** How many runs have that status, or how many interrupts are open. */
  count(what: "queued" | "running" | "interrupts"): Promise<number>;
  /** A count for each scope that has queued or running runs, in any order. */
  countByScope?(): Promise<ScopeCount[]>;

  /** One page of sessions, the most recently created first. */
  sessions(query: SessionQuery): Promise<SessionRow[]>;
  /** Removes all that the session stored, unless it is leased, or is not at `expectedSeq` when that is given. */
  deleteSession(session: string, expectedSeq?: number): Promise<"deleted" | "missing" | "leased" | "moved">;

  /**
   * Replaces damaged rows, all or nothing, and leaves the journal, its lease and its times alone. `moved` also means
   * that the session does not exist.
   */
  repair?(session: string, repair: Repair): Promise<"stored" | "moved" | "taken">;
  /**
   * Takes the bytes of all that has been deleted, memories too, out of the store's files. An erasure calls it last, and
   * again later if it rejects.
   */
  purge?(): Promise<void>;
  /** Makes a tiny write that changes no session, for a health check. Rejects if the store cannot be written to. */
  checkWritable?(): Promise<void>;
  /** What the database's own checks find wrong, with at most 100 problems of each kind. It only reads. */
  checkIntegrity?(): Promise<StoreProblem[]>;

  /** The long-term memory that is kept beside the journals, if this store has one. It closes with the store. */
  memory?(settings?: MemorySettings): Promise<LongTermMemory>;
  /** Frees the store's files and connections. */
  close(): Promise<void>;
}
