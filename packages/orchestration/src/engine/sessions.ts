import { messageOf } from "@agent/contracts";
import { hasEnded } from "../core/phases.ts";
import { Alarm } from "../driver/alarm.ts";
import { AsyncContexts } from "../driver/async-contexts.ts";
import { type Appended, Journal } from "../journal/journal.ts";
import { dueAt, hasWork } from "../machine/decide.ts";
import { Advance } from "./advance.ts";
import type { EngineContext } from "./context.ts";
import { CrashGuard } from "./crash-loops/crash-guard.ts";
import { isUnreadable, SessionFaults } from "./session-faults.ts";

/** A session that is in use in this process. */
type OpenSession = {
  journal: Journal;
  alarm: Alarm;
  /** The ids of the runs that this process was asked for or has adopted. */
  claims: Set<string>;
  asyncContexts: AsyncContexts;
  users: number;
  /** Set while this process drives or follows the session. It is one of the users. */
  advance?: Advance;
  /** The dispatcher must be told when the session is next due, once the last of its users has let go. */
  needsWake?: boolean;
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
    await open.advance?.idle;
    return "done";
  }

  isAdvancing(session: string): boolean {
    return this.#open.get(session)?.advance !== undefined;
  }

  /** Whether the session's work will get done, even if no process holds its lease now. */
  willBeDriven(session: string): boolean {
    return this.#context.handsOver || this.isAdvancing(session);
  }

  /** Waits for a driver that has finished its work to let go of its lease. */
  async settle(session: string): Promise<void> {
    const open = this.#open.get(session);
    // The state of a session that is queued for a slot is empty, though it has work.
    if (open && open.journal.state.seq > 0 && !hasWork(open.journal.state)) await open.advance?.ended;
  }

  async settleAll(): Promise<void> {
    await Promise.all([...this.#open.keys()].map((session) => this.settle(session)));
  }

  /** Resolves once the drivers that are at work now have stopped. */
  drivers(): Promise<unknown[]> {
    return Promise.all([...this.#open.values()].flatMap(({ advance }) => advance?.ended ?? []));
  }

  /** Stops every driver. Model calls and reads are aborted, and started writes are waited for. */
  async close(): Promise<void> {
    this.#closing = true;
    const open = [...this.#open.values()];
    for (const { alarm } of open) alarm.ring();
    await Promise.all(open.map(({ advance }) => advance?.ended));
  }

  #begin(session: string): OpenSession | undefined {
    if (this.#closing) return undefined;
    const current = this.#open.get(session);
    if (current?.advance) return current;
    const open = this.#retain(session);
    const { journal, alarm, claims, asyncContexts } = open;
    open.advance = new Advance(this.#context, {
      ...{ journal, alarm, claims, asyncContexts },
      crashGuard: this.#crashGuard,
      faults: this.#faults,
      isClosing: this.#isClosing,
      isAlone: () => open.users === 1,
      onEnd: (hasFailed) => {
        // Waking the session again at once would fail in the same way.
        if (hasFailed) open.needsWake = false;
        open.advance = undefined;
        this.#release(open);
      },
    });
    return open;
  }

  #retain(session: string): OpenSession {
    const open = this.#open.get(session) ?? this.#create(session);
    open.users++;
    return open;
  }

  #create(session: string): OpenSession {
    const journal = new Journal(session, this.#context);
    const [alarm, asyncContexts] = [new Alarm(this.#context.clock), new AsyncContexts()];
    const open: OpenSession = { journal, alarm, claims: new Set(), asyncContexts, users: 0 };
    journal.onChange = (appended, byDriver) => {
      if (!byDriver) open.alarm.ring();
      if (appended.entries.length === 0) return this.#context.bus.publish(session, { kind: "moved" });
      open.needsWake = true;
      if (byDriver) open.advance?.onAppend();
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
    open.advance?.unloadIfQueued();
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
