import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import { isBelayError, type Logger, messageOf } from "@agent/contracts";
import { Alarm } from "../driver/alarm.ts";
import type { DriverContext } from "../driver/context.ts";
import { drive } from "../driver/drive.ts";
import { acquireLease } from "../driver/lease.ts";
import { Semaphore } from "../driver/semaphore.ts";
import { Journal, sessionDeleted } from "../journal/journal.ts";
import { currentRun, hasWork, wantsTurn } from "../machine/decide.ts";
import { findRun } from "../machine/state.ts";
import type { Bus } from "./bus.ts";

/** How often a process looks at a session that another is driving. */
export const followEveryMs = 200;

/**
 * How long a run that was asked for elsewhere is left for that process to take, with its own agents and flags.
 * After that it is presumed gone, and the run is driven here.
 */
const adoptAfterMs = 5 * followEveryMs;

/** `claims` are the runs that this process was asked for, or has adopted. */
type Open = { journal: Journal; alarm: Alarm; claims: Set<string>; users: number; advancing?: Promise<void> };

/** The sessions that this process is using. One that is idle or paused holds no memory here. */
export class Sessions {
  readonly #open = new Map<string, Open>();
  readonly #context: DriverContext;
  readonly #bus: Bus;
  readonly #drivers: Semaphore;
  readonly #logger: Logger | undefined;
  #closing = false;

  constructor(context: DriverContext, bus: Bus, mostAtOnce: number, logger: Logger | undefined) {
    this.#context = context;
    this.#bus = bus;
    this.#drivers = new Semaphore(mostAtOnce);
    this.#logger = logger;
  }

  /** Lends the session's journal, up to date. */
  async use<T>(session: string, work: (journal: Journal) => T | Promise<T>): Promise<T> {
    const open = this.#retain(session);
    try {
      await open.journal.refresh();
      return await work(open.journal);
    } finally {
      this.#release(open);
    }
  }

  /** Sees to it that the run gets done: here, or by following the process that holds its session until that one stops. */
  advance(session: string, runId: string): void {
    if (this.#closing) return;
    const current = this.#open.get(session);
    const open = current?.advancing ? current : this.#retain(session);
    if (!open.claims.has(runId)) open.alarm.ring();
    open.claims.add(runId);
    open.advancing ??= this.#advance(open);
  }

  isAdvancing(session: string): boolean {
    return this.#open.get(session)?.advancing !== undefined;
  }

  /** Waits for a driver that has finished its work to let go of its lease. */
  async settle(session: string): Promise<void> {
    const open = this.#open.get(session);
    if (open && !hasWork(open.journal.state)) await open.advancing;
  }

  /** Stops every driver. Model calls and reads are aborted, and started writes are waited for. */
  async close(): Promise<void> {
    this.#closing = true;
    const open = [...this.#open.values()];
    for (const { alarm } of open) alarm.ring();
    await Promise.all(open.map(({ advancing }) => advancing));
  }

  async #advance(open: Open): Promise<void> {
    const { journal, claims } = open;
    try {
      // The caller gets its handle first, so that it can read every delta.
      await nextTurnOfLoop();
      if (!hasWork(journal.state)) await journal.refresh();
      while (!this.#closing && hasWork(journal.state)) {
        const current = currentRun(journal.state);
        if (current && !claims.has(current.id)) {
          if (await this.#isUnattended(open, current.id)) claims.add(current.id);
          else if (!journal.state.runs.some((run) => claims.has(run.id) && wantsTurn(run))) break;
        } else if (!(await this.#tryToDrive(open))) await this.#follow(open);
      }
    } catch (error) {
      const traceId = findRun(journal.state, journal.state.active)?.traceId;
      const fields = { layer: "orchestration", component: "driver", traceId, session: journal.session };
      this.#logger?.error({ ...fields, error: messageOf(error) }, "session stopped");
      this.#bus.publish(journal.session, { kind: "error", error });
    } finally {
      open.advancing = undefined;
      this.#release(open);
    }
  }

  async #tryToDrive({ journal, alarm, claims }: Open): Promise<boolean> {
    const slot = this.#drivers.take(alarm.ring);
    try {
      for (alarm.reset(); !slot.granted && !this.#closing && hasWork(journal.state); alarm.reset()) await alarm.wait();
      if (!slot.granted || this.#closing) return true;
      const lease = await acquireLease(this.#context.store, journal, alarm.ring);
      if (lease) await drive(this.#context, { journal, lease, alarm, claims, isClosing: () => this.#closing });
      return lease !== undefined;
    } catch (error) {
      if (isBelayError(error) && error.code === "fenced") return false;
      throw error;
    } finally {
      slot.release();
    }
  }

  /** Whether it stays the run's turn, with no process taking the session. */
  async #isUnattended(open: Open, runId: string): Promise<boolean> {
    for (const until = Date.now() + adoptAfterMs; Date.now() < until && !open.claims.has(runId); ) {
      const isLeased = await this.#follow(open);
      if (isLeased || this.#closing || currentRun(open.journal.state)?.id !== runId) return false;
    }
    return true;
  }

  /** Waits a moment and catches up. Returns whether the session is leased. */
  async #follow({ journal, alarm }: Open): Promise<boolean> {
    alarm.reset();
    if (this.#closing) return false;
    await alarm.wait(Date.now() + followEveryMs);
    const { seq } = journal.state;
    const head = await this.#context.store.head(journal.session);
    if (!head || head.seq < seq) throw sessionDeleted(journal.session);
    if (head.seq > seq) await journal.refresh();
    return head.leased;
  }

  #retain(session: string): Open {
    let open = this.#open.get(session);
    if (!open) {
      const journal = new Journal(session, this.#context.store, this.#context.secrets);
      const alarm = new Alarm();
      const claims = new Set<string>();
      journal.onChange = (appended, byDriver) => {
        if (!byDriver) alarm.ring();
        for (const { type, run } of appended) if (type === "run.finished") claims.delete(run);
        if (appended.length === 0) this.#bus.publish(session, { kind: "moved" });
        for (const entry of appended) this.#bus.publish(session, { kind: "entry", entry });
      };
      open = { journal, alarm, claims, users: 0 };
      this.#open.set(session, open);
    }
    open.users++;
    return open;
  }

  #release(open: Open): void {
    if (--open.users === 0) this.#open.delete(open.journal.session);
  }
}
