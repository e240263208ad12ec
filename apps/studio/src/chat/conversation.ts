import { type Interrupt, isSameJson, type Page, type RunInfo } from "@agent/contracts";
import { channel } from "../api/channel.ts";
import { type ApiError, address, asApiError, get, changes as serverChanges } from "../api/client.ts";
import { type Follower, followRun } from "../api/follow-run.ts";
import { isActive } from "../runs/activity.ts";
import { Transcript } from "./transcript.ts";

/** One run of a conversation. It changes in place, and `version` counts its changes. */
export type Turn = {
  run: RunInfo;
  transcript: Transcript;
  streamError?: ApiError;
  version: number;
  /** The run's `updatedAt` when it was first loaded. What comes after that is news, and the rest is history. */
  knownUntil: string;
};

const [latestPageSize, earlierPageSize] = [20, 50];

/**
 * The part of a session that has been loaded, kept up to date. Only its newest page is loaded again, and a turn's events
 * are read only once, so keeping up costs the same however much of it is shown.
 */
export class Conversation {
  /** Fires whenever something here has changed. */
  readonly changes = channel();
  readonly #session: string;
  readonly #turns = new Map<string, Turn>();
  /** The ids of the runs that have been listed, oldest first, with no gap. */
  #listed: string[] = [];
  /** Where the list goes on, if there are earlier runs. */
  #cursor: string | undefined;
  #rewound = new Set<string>();
  /** By run id, what stops the reading of its events. */
  readonly #readers = new Map<string, AbortController>();
  #isClosed = false;

  constructor(session: string) {
    this.#session = session;
  }

  get hasEarlier(): boolean {
    return this.#cursor !== undefined;
  }

  get rewoundCount(): number {
    return this.#rewound.size;
  }

  /** The turns to show, oldest first. One from before the listed runs is among them if it was found waiting. */
  get turns(): Turn[] {
    const listed = this.#listed.flatMap((id) => this.#turns.get(id) ?? []);
    return [...this.#unlisted(), ...listed].filter(({ run }) => !run.consolidates && !this.#rewound.has(run.runId));
  }

  /** The run that is at work, or else the next to be. */
  get active(): RunInfo | undefined {
    const runs = this.turns.map(({ run }) => run);
    return runs.find(({ status }) => status === "running") ?? runs.find(isActive);
  }

  async loadLatest(signal: AbortSignal): Promise<void> {
    const [page, rewound] = await Promise.all([
      this.#page({ limit: latestPageSize }, signal),
      this.#rewoundRuns(signal),
    ]);
    const ids = page.items.map(({ runId }) => runId).reverse();
    const overlap = this.#listed.indexOf(ids[0] ?? "");
    // With no overlap, the session has been deleted, or has moved on by more than a page.
    if (overlap === -1) {
      this.#forgetAllBut(ids);
      this.#cursor = page.nextCursor ?? undefined;
    }
    this.#listed = [...this.#listed.slice(0, Math.max(overlap, 0)), ...ids];
    this.#rewound = new Set(rewound);
    // The reader of a failed run sleeps until it is told of a change, and the run may have been resumed elsewhere.
    const isResumed = ({ runId, updatedAt }: RunInfo): boolean => {
      const known = this.#turns.get(runId)?.run;
      return known?.status === "failed" && updatedAt > known.updatedAt;
    };
    if (page.items.some(isResumed)) serverChanges.emit();
    this.#take(page.items);
    if (this.hasEarlier) this.#take(await this.#earlierWaitingRuns(signal));
  }

  async loadEarlier(): Promise<void> {
    const cursor = this.#cursor;
    if (cursor === undefined) return;
    const page = await this.#page({ limit: earlierPageSize, cursor });
    if (cursor !== this.#cursor) return;
    this.#listed = [...page.items.map(({ runId }) => runId).reverse(), ...this.#listed];
    this.#cursor = page.nextCursor ?? undefined;
    this.#take(page.items);
  }

  close(): void {
    this.#isClosed = true;
    this.#forgetAllBut([]);
  }

  #page(query: { limit: number; cursor?: string }, signal?: AbortSignal): Promise<Page<RunInfo>> {
    return get(address(["runs"], { session: this.#session, ...query }), signal);
  }

  async #rewoundRuns(signal: AbortSignal): Promise<string[]> {
    try {
      return (await get<{ runs: string[] }>(address(["sessions", this.#session, "rewound"]), signal)).runs;
    } catch (thrown) {
      if (asApiError(thrown).status === 404) return [];
      throw thrown;
    }
  }

  /** The runs that wait for a person and have not been loaded. */
  async #earlierWaitingRuns(signal: AbortSignal): Promise<RunInfo[]> {
    const open = await get<Page<Interrupt>>(address(["interrupts"], { session: this.#session }), signal);
    const ids = new Set(open.items.map(({ rootRunId }) => rootRunId).filter((id) => !this.#turns.has(id)));
    return Promise.all([...ids].map((id) => get<RunInfo>(address(["runs", id]), signal)));
  }

  #unlisted(): Turn[] {
    const listed = new Set(this.#listed);
    const turns = [...this.#turns.values()].filter(({ run }) => !listed.has(run.runId));
    return turns.sort((a, b) => a.run.createdAt.localeCompare(b.run.createdAt));
  }

  #forgetAllBut(kept: readonly string[]): void {
    for (const id of [...this.#turns.keys()].filter((id) => !kept.includes(id))) {
      this.#readers.get(id)?.abort();
      this.#readers.delete(id);
      this.#turns.delete(id);
    }
  }

  /** Adds or updates these runs, and begins to read the events of those that are shown. */
  #take(runs: readonly RunInfo[]): void {
    if (this.#isClosed) return;
    for (const run of runs) {
      const turn = this.#turns.get(run.runId);
      if (!turn)
        this.#turns.set(run.runId, { run, transcript: new Transcript(), version: 0, knownUntil: run.updatedAt });
      else if (run.updatedAt >= turn.run.updatedAt && !isSameJson(run, turn.run)) this.#change(turn, { run });
    }
    const { active } = this;
    for (const turn of this.turns.reverse()) {
      // A run that is queued behind another opens no stream yet, since a browser allows only a few connections.
      const isBehind = turn.run.status === "queued" && turn.run !== active;
      if (!isBehind && !this.#readers.has(turn.run.runId)) this.#read(turn);
    }
    this.changes.emit();
  }

  #read(turn: Turn): void {
    const reader = new AbortController();
    this.#readers.set(turn.run.runId, reader);
    const follower: Follower = {
      onEvent: (event) => {
        turn.transcript.onEvent(event);
        this.#change(turn);
      },
      onConnect: () => turn.transcript.forgetDeltas(),
      onError: (streamError) => {
        if (streamError !== turn.streamError) this.#change(turn, { streamError });
      },
      onInfo: (run) => this.#take([run]),
      // Paused runs share one rate of requests, so that many of them cannot use up the key's limit.
      pollMs: () => Math.max(2000, 400 * this.turns.filter(({ run }) => run.status === "paused").length),
      isSuperseded: () => this.turns.some(({ run }) => hasHadItsTurn(run) && run.createdAt > turn.run.updatedAt),
    };
    void followRun(turn.run, follower, reader.signal);
  }

  #change(turn: Turn, change: Partial<Turn> = {}): void {
    Object.assign(turn, change, { version: turn.version + 1 });
    this.changes.emit();
  }
}

/** Whether the run has started and ended. One that was cancelled, or failed with no request, may never have started. */
function hasHadItsTurn({ status, usage }: RunInfo): boolean {
  return status === "done" || (status === "failed" && usage.modelCalls > 0);
}
