import { isBelayError } from "@agent/contracts";
import { findRun } from "../core/lookups.ts";
import { wantsTurn } from "../core/phases.ts";
import { emptySession } from "../core/state.ts";
import { withoutAsyncContext } from "../driver/async-contexts.ts";
import { type Drive, drive } from "../driver/drive.ts";
import { DriverSlot } from "../driver/driver-slot.ts";
import { acquireLease } from "../driver/lease.ts";
import { type Journal, sessionDeleted } from "../journal/journal.ts";
import { throwStoreFailure } from "../journal/store-failure.ts";
import { currentRun, dueAt, hasWork } from "../machine/decide.ts";
import type { EngineContext } from "./context.ts";
import type { CrashGuard, Watch } from "./crash-loops/crash-guard.ts";
import type { SessionFaults } from "./session-faults.ts";

/** How often a process looks at a session that another is driving. */
export const followEveryMs = 200;

/**
 * How long a run that was asked for in another process is left for that process to drive, with its own agents and
 * flags. After this time that process is presumed gone, and the run is driven here.
 */
const adoptAfterMs = 5 * followEveryMs;

/** The session to advance, and what its keeper provides. */
export type AdvanceParts = Omit<Drive, "lease" | "slot"> & {
  crashGuard: CrashGuard;
  faults: SessionFaults;
  /** Whether no command or reader is using the journal. */
  isAlone(): boolean;
  /** Called in the same turn as the last look for work, so that none can come in between. */
  onEnd(hasFailed: boolean): void;
};

/** Drives one session, or follows the process that does, until nothing is due that this process should do. */
export class Advance {
  /** Never rejects. */
  readonly ended: Promise<void>;
  /** Resolves once this has ended, or its driver first gives up its slot to wait. */
  readonly idle: Promise<void>;
  readonly #context: EngineContext;
  readonly #parts: AdvanceParts;
  #onIdle = (): void => {};
  /** Whether a run that was asked for elsewhere has been claimed. An earlier process may have died of it. */
  #hasAdopted = false;
  /** Set while the driver does work that an earlier process may have died of. */
  #watch: Watch | undefined;
  /** Whether the session waits for its first slot. Its state is then empty, unless someone else is using it. */
  #isQueued = false;

  constructor(context: EngineContext, parts: AdvanceParts) {
    this.#context = context;
    this.#parts = parts;
    this.idle = new Promise((resolve) => {
      this.#onIdle = resolve;
    });
    this.ended = withoutAsyncContext(() => this.#run());
  }

  /** To be called when the driver has appended. */
  onAppend(): void {
    this.#watch?.onAppend();
  }

  /**
   * To be called when a user lets go of the journal. Drops the state of a session that only waits for a slot, since
   * thousands may, or ends that wait if nothing is due any longer.
   */
  unloadIfQueued(): void {
    const { journal, alarm, isAlone } = this.#parts;
    if (!this.#isQueued || !isAlone() || journal.state.seq === 0) return;
    this.#isQueued = isDue(journal, this.#context);
    if (this.#isQueued) journal.state = emptySession;
    else alarm.ring();
  }

  async #run(): Promise<void> {
    const { journal, claims, faults, onEnd, isClosing } = this.#parts;
    const { slots, handsOver, bus } = this.#context;
    let hasFailed = false;
    try {
      // Yield, so that the caller gets its handle first and can read every delta.
      await slots.pace(journal.state.scope);
      if (!hasWork(journal.state)) await this.#refresh();
      while (!isClosing() && isDue(journal, this.#context)) {
        const current = nextInTurn(journal);
        if (current && !claims.has(current.id)) {
          const adopts = handsOver ? this.#context.agents.has(current.agent) : await this.#isUnattended(current.id);
          this.#hasAdopted ||= adopts;
          if (adopts) claims.add(current.id);
          else if (handsOver || !journal.state.runs.some((run) => claims.has(run.id) && wantsTurn(run))) break;
        } else if (!(await this.#tryToDrive())) {
          // The process that holds the lease sees any new work before it lets go.
          if (handsOver) break;
          await this.#follow();
        }
      }
      faults.forget(journal.session);
    } catch (error) {
      hasFailed = true;
      const traceId = findRun(journal.state, journal.state.active)?.traceId;
      faults.report("session stopped", error, { traceId, session: journal.session });
      if (!handsOver) bus.publish(journal.session, { kind: "error", error });
    } finally {
      onEnd(hasFailed);
      this.#onIdle();
    }
  }

  /**
   * Waits for a driver's slot, then takes the lease and drives. Returns false if another process has the lease, or
   * takes it.
   */
  async #tryToDrive(): Promise<boolean> {
    const { journal, alarm, isClosing } = this.#parts;
    let isDriving = false;
    const slot = new DriverSlot(this.#context.slots.sessions, journal.state.scope, {
      onGranted: alarm.ring,
      onIdle: () => isDriving && this.#onIdle(),
    });
    try {
      if (!slot.take()) await this.#queueFor(slot);
      if (isClosing() || !isDue(journal, this.#context) || !slot.take()) return true;
      const lease = await acquireLease(this.#context, journal, alarm.ring);
      if (!lease) return false;
      isDriving = true;
      await this.#drive({ ...this.#parts, lease, slot });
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
  async #drive(parts: Drive): Promise<void> {
    const { crashGuard } = this.#parts;
    if (!crashGuard.suspects(parts.journal.state, this.#hasAdopted)) return drive(this.#context, parts);
    this.#watch = await crashGuard.beforeDriving(parts).catch(async (error) => {
      await parts.lease.release().catch(() => {});
      throw error;
    });
    try {
      await drive(this.#context, parts);
    } finally {
      await this.#watch?.end();
      this.#watch = undefined;
    }
  }

  /** Waits until the slot is granted, or is no longer needed. */
  async #queueFor(slot: DriverSlot): Promise<void> {
    const { journal, alarm, isClosing } = this.#parts;
    const { scope } = journal.state;
    const isNeeded = (): boolean => this.#isQueued && !isClosing();
    this.#isQueued = true;
    this.unloadIfQueued();
    for (alarm.reset(); !slot.take() && isNeeded(); alarm.reset()) await alarm.wait();
    const isGranted = isNeeded();
    this.#isQueued = false;
    if (!isGranted) return;
    await this.#context.slots.pace(scope);
    await this.#refresh();
    if (journal.state.seq === 0) throw sessionDeleted(journal.session);
  }

  /** Waits for up to `adoptAfterMs`. Returns true if the run stayed next in turn and no process took the lease. */
  async #isUnattended(runId: string): Promise<boolean> {
    const [{ journal, claims, isClosing }, { clock }] = [this.#parts, this.#context];
    // The time is added up wait by wait, so that a clock that is set back cannot prolong it.
    for (let waitedMs = 0; waitedMs < adoptAfterMs && !claims.has(runId); ) {
      const since = clock.now();
      const isLeased = await this.#follow();
      if (isLeased || isClosing() || currentRun(journal.state)?.id !== runId) return false;
      waitedMs += Math.abs(clock.now() - since);
    }
    return true;
  }

  /** Waits for one polling interval, then reads what has been appended. Returns whether any process holds the lease. */
  async #follow(): Promise<boolean> {
    const [{ journal, alarm, isClosing }, { store, clock, outages }] = [this.#parts, this.#context];
    alarm.reset();
    if (isClosing()) return false;
    await alarm.wait(clock.now() + followEveryMs);
    const { seq } = journal.state;
    const head = await outages.outlast(journal.session, () => store.head(journal.session).catch(throwStoreFailure));
    if (!head || head.seq < seq) throw sessionDeleted(journal.session);
    if (head.seq > seq) await this.#refresh();
    return head.leased;
  }

  /** Reads on, however long the store is down. */
  #refresh(): Promise<void> {
    const { journal } = this.#parts;
    return this.#context.outages.outlast(journal.session, () => journal.refresh());
  }
}

/** The run whose turn it is, without its input, which must not be kept while the session waits for a slot. */
function nextInTurn({ state }: Journal): { id: string; agent: string } | undefined {
  const run = currentRun(state);
  return run && { id: run.id, agent: run.agent };
}

function isDue({ state }: Journal, { clock }: EngineContext): boolean {
  return hasWork(state) || (dueAt(state) ?? Infinity) <= clock.now();
}
