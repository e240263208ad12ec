import { hash } from "node:crypto";
import { allRuns, callsOf, findRun, isFlow } from "../../core/lookups.ts";
import { isGoingOn, wantsTurn } from "../../core/phases.ts";
import type { Call, SessionState } from "../../core/state.ts";
import { every } from "../../core/time.ts";
import { Alarm } from "../../driver/alarm.ts";
import type { Drive } from "../../driver/drive.ts";
import { throwStoreFailure } from "../../journal/store-failure.ts";
import { currentRun } from "../../machine/decide.ts";
import type { EngineContext } from "../context.ts";
import { type Activity, Attempt } from "./attempt.ts";
import { Probation } from "./probation.ts";
import { setAside, setAsideUnread } from "./set-aside.ts";
import { isHopeless, noDeaths, StoredTally, type Tally, togetherWith } from "./tally.ts";

/** A process that is restarted over and over comes to the session that ends it within this time. */
const youngMs = 15_000;

/** Loading a journal of up to this many events is taken to be safe. */
const shortJournal = 20;

const [leaseMs, renewEveryMs] = [3_000, 500];

/** Watches one driver. `onAppend` is to be called when it has appended, and `end` when it has stopped in any way. */
export type Watch = { onAppend(): void; end(): Promise<void> };

/**
 * Keeps a stored run from bringing down one process after another. It watches only the work that an earlier process
 * may have died of, so a run that is started and finished here costs nothing.
 */
export class CrashGuard {
  readonly #context: EngineContext;
  readonly #probation = new Probation();
  readonly #startedAt: number;

  constructor(context: EngineContext) {
    this.#context = context;
    this.#startedAt = context.clock.now();
  }

  /**
   * Whether an earlier process may have died of the current run. One that died before its first append left no trace,
   * so a run that is older than this process counts too, unless someone has just asked for it here.
   */
  suspects(state: SessionState, isAdopted: boolean): boolean {
    const run = currentRun(state);
    if (!run || !isGoingOn(run)) return false;
    return state.active !== undefined || (isAdopted && run.queued.at < this.#startedAt);
  }

  /**
   * Call this with the lease, before driving a suspected session. It waits for the run's turn and counts the attempt,
   * or else sets the run aside. The session is to be driven in either case.
   */
  async beforeDriving({ journal, lease, slot, alarm, isClosing }: Drive): Promise<Watch | undefined> {
    const { clock, outages } = this.#context;
    await outages.outlast(journal.session, () => journal.refresh());
    const run = currentRun(journal.state);
    if (!run || !isGoingOn(run)) return undefined;
    const stored = new StoredTally(this.#context, journal.session, run.traceId);
    const tally = stillStanding(await stored.read(), journal.state, run.id);
    if (isHopeless(tally)) {
      await setAside(this.#context, journal, lease.epoch, run, tally.deaths + 1);
      await stored.delete();
      return undefined;
    }

    const place = this.#probation.enter(togetherWith(tally), alarm.ring);
    if (!place.granted) slot.giveUp();
    for (alarm.reset(); !(place.granted && slot.take()); alarm.reset()) {
      if (isClosing() || lease.failure || hasStopped(journal.state, run.id)) {
        place.release();
        return undefined;
      }
      await alarm.wait();
    }

    const activity = (): Activity => (slot.isIdle ? "waiting" : isAtWork(journal.state) ? "working" : "queued");
    const attempt = await Attempt.begin({ clock, stored, tally, place, activity });
    return {
      onAppend() {
        if (hasProgressed(journal.state, run.id) && !isCutOff(journal.state, tally.call)) void attempt.clear();
      },
      end: () => attempt.clear(),
    };
  }

  /**
   * Calls `load` for a session that is being woken, since loading alone can use up the memory. Returns false if it was
   * not called: the session is not due, another process has it, or it has now been set aside.
   */
  async load(session: string, load: () => Promise<void>, isClosing: () => boolean): Promise<boolean> {
    const { store, clock } = this.#context;
    const head =
      clock.now() - this.#startedAt < youngMs ? await store.head(session).catch(throwStoreFailure) : undefined;
    if (head?.dueAt === null) return false;
    if (!head || head.seq <= shortJournal || head.dueAt >= this.#startedAt) return load().then(() => true);

    // Without the lease, processes that start together would count each other's attempts as deaths.
    const epoch = await store.acquire(session, leaseMs).catch(throwStoreFailure);
    if (epoch === undefined) return false;
    const stopRenewing = every(clock, renewEveryMs, () => void store.renew(session, epoch, leaseMs).catch(() => {}));
    try {
      const stored = new StoredTally(this.#context, session, hash("sha256", session, "base64url"));
      const tally = await stored.read();
      if (isHopeless(tally)) {
        await setAsideUnread(this.#context, session, { seq: head.seq, epoch }, tally.deaths);
        await stored.delete();
        return false;
      }
      const alarm = new Alarm(clock);
      const place = this.#probation.enter(togetherWith(tally), alarm.ring);
      await alarm.wait();
      if (isClosing()) {
        place.release();
        return false;
      }
      const attempt = await Attempt.begin({ clock, stored, tally, place });
      await load().finally(() => attempt.clear());
      return true;
    } finally {
      stopRenewing();
      await store.release(session, epoch).catch(throwStoreFailure);
    }
  }
}

/**
 * The deaths that still count against the run. Progress clears them all, unless it was made beside a call that has yet
 * to end. A process can die before it has deleted a tally, so progress is read from the journal.
 */
function stillStanding(tally: Tally, state: SessionState, runId: string): Tally {
  const call = callsIn(state).find(({ status }) => status === "running")?.idempotencyKey;
  if (!hasProgressed(state, runId)) return { ...tally, call: tally.call ?? call };
  return isCutOff(state, tally.call) ? { ...tally, sudden: 0 } : { ...noDeaths, call };
}

/** Whether the run has started, or has had a reply or a result, since it was last taken over. */
function hasProgressed(state: SessionState, runId: string): boolean {
  const run = findRun(state, runId);
  return hasStopped(state, runId) || (run?.recoveries === 0 && run.config !== undefined);
}

/** Whether the run has paused, or has ended or begun to. */
function hasStopped(state: SessionState, runId: string): boolean {
  const run = findRun(state, runId);
  return !run || !isGoingOn(run) || !wantsTurn(run);
}

/** Whether a model call or a tool is running, or else flows' functions are, with none of their steps queued. */
function isAtWork(state: SessionState): boolean {
  const runs = allRuns(state).filter((run) => run.config !== undefined);
  const calls = callsIn(state);
  if (runs.some(({ model }) => model.running) || calls.some(({ status }) => status === "running")) return true;
  return runs.some(isFlow) && !calls.some(({ status }) => status === "ready");
}

/** Whether the call that has this key is running, or is to be run again. */
function isCutOff(state: SessionState, key: string | undefined): boolean {
  const call = key === undefined ? undefined : callsIn(state).find(({ idempotencyKey }) => idempotencyKey === key);
  return call?.status === "running" || call?.status === "ready" || call?.status === "new";
}

function callsIn(state: SessionState): Call[] {
  return allRuns(state).flatMap((run) => (isGoingOn(run) ? callsOf(run) : []));
}
