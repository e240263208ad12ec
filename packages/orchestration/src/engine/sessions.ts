import { isBelayError, messageOf } from "@agent/contracts";
import { findRun } from "../core/lookups.ts";
import { hasEnded, wantsTurn } from "../core/phases.ts";
import { emptySession } from "../core/state.ts";
import { Alarm } from "../driver/alarm.ts";
import { AsyncContexts, withoutAsyncContext } from "../driver/async-contexts.ts";
import { type Drive, drive } from "../driver/drive.ts";
import { DriverSlot } from "../driver/driver-slot.ts";
import { acquireLease } from "../driver/lease.ts";
import { type Appended, Journal, sessionDeleted } from "../journal/journal.ts";
import { throwStoreFailure } from "../journal/store-failure.ts";
import { currentRun, dueAt, hasWork } from "../machine/decide.ts";
import type { EngineContext } from "./context.ts";
import { CrashGuard, type Watch } from "./crash-loops/crash-guard.ts";
import { isUnreadable, SessionFaults } from "./session-faults.ts";

/** How often a process looks at a session that another is driving. */
export const followEveryMs = 200;

/**
 * How long a run that was asked for in another process is left for that process to drive, with its own agents and
 * flags. After this time that process is presumed gone, and the run is driven here.
 */
const adoptAfterMs = 5 * followEveryMs;

/** A session that is in use in this process. */
type OpenSession = {
  journal: Journal;
  alarm: Alarm;
  /** The ids of the runs that this process was asked for or has adopted. */
  claims: Set<string>;
  /** Some of the claims were adopted, so an earlier process may have had those runs. */
  hasAdopted?: boolean;
  /** Set while its driver does work that an earlier process may have died of. */
  watch?: Watch;
  asyncContexts: AsyncContexts;
  users: number;
  /** Set while this process drives or follows the session. */
  advancing?: Promise<void>;
  /** The dispatcher must be told when the session is next due, once the last of its users has let go. */
  needsWake?: boolean;
  /** The session waits for its first slot. Its state is then empty, unless someone else is using it. */
  isQueued?: boolean;
  /** What the session was queued for is no longer due. */
  isCalledOff?: boolean;
  /** Called when its driver gives up its slot to wait. */
  onIdle: Set<() => void>;
};

type AppendListener = (journal: Journal, appended: Appended, asyncContexts: AsyncContexts) => void;

/** The sessions that this process is using. One that is idle or paused holds no memory here. */
export class Sessions {
  readonly #open = new Map<string, OpenSession>();
  readonly #context: EngineContext;
  readonly #onAppend: AppendListener;
  readonly #crashGuard: CrashGuard;
  readonly #faults: SessionFaults;
  readonly #isClosing = (): boolean => this.#closing;
  #closing = false;

  /** `onAppend` is called with whatever this process has appended. */
  constructor(context: EngineContext, onAppend: AppendListener) {
    this.#context = context;
    this.#onAppend = onAppend;
    this.#crashGuard = new CrashGuard(context);
    this.#faults = new SessionFaults(context);
  }

  /** Calls `work` with the session's journal, after reading what other processes have appended to it. */
  async use<T>(session: string, work: (journal: Journal) => T | Promise<T>): Promise<T> {
    const open = this.#retain(session);
    try {
      await open.journal.refresh();
      return await work(open.journal);
    } finally {
      this.#release(open);
    }
  }

  /**
   * Makes sure that the run gets driven. This process drives it, after waiting for any other that holds the session's
   * lease, or else hands it to the dispatcher.
   */
  advance(session: string, runId: string): void {
    if (this.#context.handsOver) {
      const inUse = this.#open.get(session);
      if (inUse) inUse.needsWake = true;
      else void this.#dispatch(session, this.#context.clock.now());
      return;
    }
    const open = this.#begin(session);
    if (open && !open.claims.has(runId)) open.alarm.ring();
    open?.claims.add(runId);
  }

  /**
   * Does what is due in a session, for the dispatcher or the sweep. Resolves once the driver has stopped, or only
   * waits. Returns `foreign` and does nothing if this process lacks the session's agents or cannot read its journal.
   * Never rejects.
   */
  async wake(session: string): Promise<"done" | "foreign"> {
    if (this.#closing || this.isAdvancing(session) || this.#faults.isResting(session)) return "done";
    const open = this.#retain(session);
    const { journal } = open;
    try {
      if (!(await this.#crashGuard.load(session, () => journal.refresh(), this.#isClosing))) return "done";
      if (journal.state.runs.some(({ agent, phase }) => !hasEnded(phase) && !this.#context.agents.has(agent)))
        return "foreign";
      this.#begin(session);
    } catch (error) {
      this.#faults.report("a session could not be woken", error, { session });
      return isUnreadable(error) ? "foreign" : "done";
    } finally {
      this.#release(open);
    }
    await untilIdle(open);
    return "done";
  }

  isAdvancing(session: string): boolean {
    return this.#open.get(session)?.advancing !== undefined;
  }

  /** Whether the session's work will get done, even if no process holds its lease now. */
  willBeDriven(session: string): boolean {
    return this.#context.handsOver || this.isAdvancing(session);
  }

  /** Waits for a driver that has finished its work to let go of its lease. */
  async settle(session: string): Promise<void> {
    const open = this.#open.get(session);
    if (open && open.journal.state.seq > 0 && !hasWork(open.journal.state)) await open.advancing;
  }

  async settleAll(): Promise<void> {
    await Promise.all([...this.#open.keys()].map((session) => this.settle(session)));
  }

  /** Resolves once the drivers that are at work now have stopped. */
  drivers(): Promise<unknown[]> {
    return Promise.all([...this.#open.values()].flatMap(({ advancing }) => advancing ?? []));
  }

  /** Stops every driver. Model calls and reads are aborted, and started writes are waited for. */
  async close(): Promise<void> {
    this.#closing = true;
    const open = [...this.#open.values()];
    for (const { alarm } of open) alarm.ring();
    await Promise.all(open.map(({ advancing }) => advancing));
  }

  #begin(session: string): OpenSession | undefined {
    if (this.#closing) return undefined;
    const current = this.#open.get(session);
    const open = current?.advancing ? current : this.#retain(session);
    open.advancing ??= withoutAsyncContext(() => this.#advance(open));
    return open;
  }

  /** Drives the session, or follows the process that does, until nothing is due that this process should do. */
  async #advance(open: OpenSession): Promise<void> {
    const { journal, claims } = open;
    try {
      // Yield, so that the caller gets its handle first and can read every delta.
      await this.#context.slots.pace(journal.state.scope);
      if (!hasWork(journal.state)) await this.#refresh(journal);
      while (!this.#closing && isDue(journal, this.#context)) {
        const current = nextInTurn(journal);
        if (current && !claims.has(current.id)) {
          const adopts = this.#context.handsOver
            ? this.#context.agents.has(current.agent)
            : await this.#isUnattended(open, current.id);
          open.hasAdopted ||= adopts;
          if (adopts) claims.add(current.id);
          else if (this.#context.handsOver) break;
          else if (!journal.state.runs.some((run) => claims.has(run.id) && wantsTurn(run))) break;
        } else if (!(await this.#tryToDrive(open))) {
          // The process that holds the lease sees any new work before it lets go.
          if (this.#context.handsOver) break;
          await this.#follow(open);
        }
      }
      this.#faults.forget(journal.session);
    } catch (error) {
      const traceId = findRun(journal.state, journal.state.active)?.traceId;
      this.#faults.report("session stopped", error, { traceId, session: journal.session });
      // Waking the session again at once would fail in the same way.
      open.needsWake = false;
      if (!this.#context.handsOver) this.#context.bus.publish(journal.session, { kind: "error", error });
    } finally {
      open.advancing = undefined;
      this.#release(open);
    }
  }

  /**
   * Waits for a driver's slot, then takes the lease and drives. Returns false if another process has the lease, or
   * takes it.
   */
  async #tryToDrive(open: OpenSession): Promise<boolean> {
    const { journal, alarm, claims, asyncContexts } = open;
    let isDriving = false;
    const slot = new DriverSlot(this.#context.slots.sessions, journal.state.scope, {
      onGranted: alarm.ring,
      onIdle: () => {
        if (isDriving) for (const resolve of open.onIdle) resolve();
      },
    });
    try {
      if (!slot.take()) await this.#queueFor(slot, open);
      if (this.#closing || !isDue(journal, this.#context) || !slot.take()) return true;
      const lease = await acquireLease(this.#context, journal, alarm.ring);
      if (!lease) return false;
      isDriving = true;
      await this.#drive(open, { journal, lease, slot, alarm, claims, asyncContexts, isClosing: this.#isClosing });
      return true;
    } catch (error) {
      if (isBelayError(error) && error.code === "fenced") return false;
      throw error;
    } finally {
      isDriving = false;
      slot.giveUp();
    }
  }

  /** Drives the session, under watch if it may bring down the process. The lease is released in any case. */
  async #drive(open: OpenSession, parts: Drive): Promise<void> {
    if (!this.#crashGuard.suspects(open.journal.state, open.hasAdopted === true)) return drive(this.#context, parts);
    open.watch = await this.#crashGuard.beforeDriving(parts).catch(async (error) => {
      await parts.lease.release().catch(() => {});
      throw error;
    });
    try {
      await drive(this.#context, parts);
    } finally {
      await open.watch?.end();
      open.watch = undefined;
    }
  }

  /** Waits until the slot is granted, or is no longer needed. Thousands may wait, so their states are not kept. */
  async #queueFor(slot: DriverSlot, open: OpenSession): Promise<void> {
    const { journal, alarm } = open;
    const { scope } = journal.state;
    const isNeeded = (): boolean => !this.#closing && !open.isCalledOff;
    [open.isQueued, open.isCalledOff] = [true, false];
    this.#unloadIfQueued(open);
    for (alarm.reset(); !slot.take() && isNeeded(); alarm.reset()) await alarm.wait();
    open.isQueued = false;
    if (!isNeeded()) return;
    await this.#context.slots.pace(scope);
    await this.#refresh(journal);
    if (journal.state.seq === 0) throw sessionDeleted(journal.session);
  }

  /** Drops the state of a session that only waits for a slot, or ends that wait if nothing is due any longer. */
  #unloadIfQueued(open: OpenSession): void {
    if (!open.isQueued || open.users > 1 || open.journal.state.seq === 0) return;
    open.isCalledOff = !isDue(open.journal, this.#context);
    if (open.isCalledOff) open.alarm.ring();
    else open.journal.state = emptySession;
  }

  /** Waits for up to `adoptAfterMs`. Returns true if the run stayed next in turn and no process took the lease. */
  async #isUnattended(open: OpenSession, runId: string): Promise<boolean> {
    const { clock } = this.#context;
    // The time is added up wait by wait, so that a clock that is set back cannot prolong it.
    for (let waitedMs = 0; waitedMs < adoptAfterMs && !open.claims.has(runId); ) {
      const since = clock.now();
      const isLeased = await this.#follow(open);
      if (isLeased || this.#closing || currentRun(open.journal.state)?.id !== runId) return false;
      waitedMs += Math.abs(clock.now() - since);
    }
    return true;
  }

  /** Waits for one polling interval, then reads what has been appended. Returns whether any process holds the lease. */
  async #follow({ journal, alarm }: OpenSession): Promise<boolean> {
    alarm.reset();
    if (this.#closing) return false;
    await alarm.wait(this.#context.clock.now() + followEveryMs);
    const { seq } = journal.state;
    const { store, outages } = this.#context;
    const head = await outages.outlast(journal.session, () => store.head(journal.session).catch(throwStoreFailure));
    if (!head || head.seq < seq) throw sessionDeleted(journal.session);
    if (head.seq > seq) await this.#refresh(journal);
    return head.leased;
  }

  /** Reads on, however long the store is down. It is not for commands, which must be refused at once. */
  #refresh(journal: Journal): Promise<void> {
    return this.#context.outages.outlast(journal.session, () => journal.refresh());
  }

  #retain(session: string): OpenSession {
    const open = this.#open.get(session) ?? this.#create(session);
    open.users++;
    return open;
  }

  #create(session: string): OpenSession {
    const journal = new Journal(session, this.#context);
    const [alarm, asyncContexts] = [new Alarm(this.#context.clock), new AsyncContexts()];
    const open: OpenSession = { journal, alarm, claims: new Set(), asyncContexts, users: 0, onIdle: new Set() };
    journal.onChange = (appended, byDriver) => {
      if (!byDriver) open.alarm.ring();
      if (appended.entries.length === 0) return this.#context.bus.publish(session, { kind: "moved" });
      open.needsWake = true;
      if (byDriver) open.watch?.onAppend();
      for (const { type, run } of appended.entries) {
        // This is called within the append, so the current context is that of the caller who queued the run.
        if (type === "run.queued" && !this.#context.handsOver) asyncContexts.keep(run);
        if (type === "run.finished") open.claims.delete(run);
      }
      for (const entry of appended.entries) this.#context.bus.publish(session, { kind: "entry", entry });
      this.#onAppend(journal, appended, asyncContexts);
      for (const { type, run } of appended.entries)
        if (type === "run.paused" || type === "run.finished") asyncContexts.forget(run);
    };
    this.#open.set(session, open);
    return open;
  }

  /** The last user of a session frees it. If this process changed it, it also schedules the session's next wake-up. */
  #release(open: OpenSession): void {
    open.users--;
    this.#unloadIfQueued(open);
    if (open.users > 0) return;
    const { session, state } = open.journal;
    this.#open.delete(session);
    const at = open.needsWake ? dueAt(state) : undefined;
    if (at !== undefined) void this.#dispatch(session, at, state.scope);
  }

  async #dispatch(session: string, at: number, scope?: string): Promise<void> {
    try {
      const { dispatcher } = this.#context;
      await (scope === undefined ? dispatcher.wake(session, at) : dispatcher.wake(session, at, scope));
    } catch (error) {
      this.#context.report("the dispatcher failed", { session, error: messageOf(error) });
    }
  }
}

/** Resolves once the session is no longer advancing, or its driver only waits. */
function untilIdle(open: OpenSession): Promise<void> {
  return new Promise((resolve) => {
    open.onIdle.add(resolve);
    void Promise.resolve(open.advancing).then(resolve);
  });
}

/** The run whose turn it is, without its input, which must not be kept while the session waits for a slot. */
function nextInTurn({ state }: Journal): { id: string; agent: string } | undefined {
  const run = currentRun(state);
  return run && { id: run.id, agent: run.agent };
}

function isDue({ state }: Journal, { clock }: EngineContext): boolean {
  return hasWork(state) || (dueAt(state) ?? Infinity) <= clock.now();
}
