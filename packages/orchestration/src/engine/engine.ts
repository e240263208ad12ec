import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { Dispatcher, Executor, Logger, Observer, Relay } from "@agent/contracts";
import type { AgentPlan } from "../core/agent-plan.ts";
import { closed } from "../core/errors.ts";
import { checkedExecutor } from "../driver/checked-executor.ts";
import type { Ports } from "../driver/context.ts";
import { manifestSource } from "../driver/manifests.ts";
import { OverdueWrites } from "../driver/overdue-writes.ts";
import { type Concurrency, Slots } from "../driver/slots.ts";
import { StoreOutages } from "../driver/store-outages.ts";
import { assertPriced } from "../features/budget/limits.ts";
import { rootIdOf } from "../features/unknown-outcomes/state.ts";
import type { RunStop } from "../replay/segment.ts";
import { treesOf } from "../views/explain.ts";
import { Announcer, type InterruptHook } from "./announcer.ts";
import { Bus } from "./bus.ts";
import { BusRelay } from "./bus-relay.ts";
import type { EngineContext, Report } from "./context.ts";
import { type EraseMemories, Erasure } from "./erasure/erasure.ts";
import { Inbox } from "./inbox/inbox.ts";
import { InboxWatch } from "./inbox/watch.ts";
import { lateAppend } from "./late-appends.ts";
import { Notes } from "./notes.ts";
import { Observers } from "./observers.ts";
import { Records } from "./records.ts";
import { Runs } from "./runs.ts";
import { SessionReader } from "./session-reader.ts";
import { Sessions } from "./sessions.ts";
import { startSweeping } from "./sweeper.ts";
import { Waker } from "./waker.ts";

export type EngineOptions = Ports & {
  executor: Executor;
  concurrency: Concurrency;
  dispatcher: Dispatcher;
  /**
   * With `own`, the default, this process drives the runs that it is asked for. With the others it hands them to the
   * dispatcher. A `worker` takes work from the dispatcher, and a `front` never drives.
   */
  role?: "own" | "worker" | "front";
  relay?: Relay;
  /** How often to look for overdue sessions. Undefined for never. */
  sweepMs?: number;
  onInterrupt?: InterruptHook;
  observers?: readonly Observer[];
  /** Called when this process has stored a top-level run's pause or end. It must not throw. */
  onRest?(stop: RunStop): void;
  /** Default: there are no memories to erase. */
  eraseMemories?: EraseMemories;
  logger?: Logger;
  /** Belay's version, for manifests. */
  version: string;
};

/**
 * Orchestration's entry point, which puts its parts together and stops them. Its arguments have already been validated.
 */
export class Engine {
  readonly runs: Runs;
  readonly records: Records;
  readonly inbox: Inbox;
  readonly sessionReader: SessionReader;
  readonly notes: Notes;
  readonly erasure: Erasure;
  readonly slots: Pick<Slots, "use" | "expectScopes" | "pace" | "atStore">;
  readonly #context: EngineContext;
  readonly #sessions: Sessions;
  readonly #announcer: Announcer | undefined;
  readonly #observers: Observers | undefined;
  readonly #busRelay: BusRelay | undefined;
  readonly #stopTimers: (() => unknown)[] = [];
  #closing: Promise<void> | undefined;

  constructor(options: EngineOptions) {
    const { agents, store, clock, concurrency, dispatcher, role = "own", relay, onInterrupt, logger } = options;
    assertAllPriced(agents);
    const bus = new Bus();
    const report: Report = (message, fields) =>
      logger?.error({ layer: "orchestration", component: "driver", ...fields }, message);
    const observers = options.observers?.length ? new Observers(options.observers, options, report) : undefined;
    const outages = new StoreOutages(clock, {
      log: (session, error) => report("the store is failing, and runs wait for it", { session, error: error.message }),
      tellWaiters: (session, error) => bus.publish(session, { kind: "error", error }),
    });
    const context: EngineContext = {
      ...options,
      executor: checkedExecutor(options.executor, logger),
      manifestOf: manifestSource(options.version, options.secrets),
      slots: new Slots(concurrency),
      onDelta: (session, delta) => {
        bus.publish(session, { kind: "delta", delta });
        this.#busRelay?.sendDelta(session, delta);
      },
      observeDelta: observers?.onDelta.bind(observers),
      overdueWrites: new OverdueWrites({
        clock,
        store,
        outages,
        lateAppend: (task, events) => lateAppend(context, sessions, task, events),
      }),
      outages,
      treeOf: async (session, run) => (await treesOf(store, session, run.queued.seq, { versions: false })).get(run.id),
      windows: new Map(),
      reminds: onInterrupt !== undefined || agents.size === 0,
      bus,
      report,
      mostSessions: concurrency.sessions,
      handsOver: role !== "own",
      assertOpen: () => this.assertOpen(),
    };
    const inboxWatch = new InboxWatch(context);
    const sessions: Sessions = new Sessions(context, (journal, { entries, changes }, asyncContexts) => {
      this.#busRelay?.sendMoved(journal.session);
      this.#announcer?.onAppend(journal, entries, asyncContexts);
      inboxWatch.onAppend(journal, entries);
      observers?.onAppend(changes, asyncContexts);
      for (const { event, after } of changes) {
        const hasStopped = event.type === "run.paused" || event.type === "run.finished";
        if (hasStopped && rootIdOf(after, event.run) === event.run)
          options.onRest?.({ session: journal.session, runId: event.run, seq: after.seq });
      }
    });
    this.runs = new Runs(context, sessions);
    this.records = new Records(context, sessions);
    this.inbox = new Inbox(context, this.records.lists, inboxWatch);
    this.sessionReader = new SessionReader(context);
    this.notes = new Notes(context);
    this.erasure = new Erasure(context, sessions, options.eraseMemories ?? (async () => 0));
    this.slots = context.slots;
    this.#context = context;
    this.#sessions = sessions;
    this.#busRelay = relay && new BusRelay(relay, clock, bus, (session) => sessions.isAdvancing(session));
    this.#announcer = onInterrupt && new Announcer(onInterrupt, sessions, context);
    this.#observers = observers;
    if (role === "front") return;
    const waker = new Waker(context, sessions);
    this.#stopTimers.push(
      () => waker.stop(),
      dispatcher.listen((session, scope) => waker.onWakeUp(session, scope)),
    );
    if (options.sweepMs === undefined) return;
    this.#stopTimers.push(
      startSweeping(context, waker, options.sweepMs, (note) => this.erasure.resume(note)),
      this.records.lists.search.keepUp(options.sweepMs),
    );
  }

  /**
   * Makes runs that start or continue from now on use these agents. Throws if a cost limit would cover a model with no
   * price. Resolves once the drivers that may be using the old agents have stopped.
   */
  replaceAgents(agents: ReadonlyMap<string, AgentPlan>): Promise<unknown> {
    assertAllPriced(agents);
    this.#context.agents = agents;
    return this.#sessions.drivers();
  }

  /** Stops the sweep and stops listening to the dispatcher. Resolves once no run is being driven here. */
  async drain(): Promise<void> {
    await Promise.all(this.#stopTimers.splice(0).map((stop) => stop()));
    while ((await this.#sessions.drivers()).length > 0);
  }

  /** Stops every driver and ends every stream. The store stays open. */
  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  /**
   * Resolves once the writes that outlived their timeouts have ended and been recorded. Undefined if there are none.
   */
  overdueWritesEnded(): Promise<void> | undefined {
    return this.#context.overdueWrites.ended();
  }

  assertOpen(): void {
    if (this.#closing) throw closed();
  }

  async #close(): Promise<void> {
    const { bus, clock, outages } = this.#context;
    outages.close();
    await Promise.all([this.#sessions.close(), ...this.#stopTimers.map((stop) => stop())]);
    // Yield, so that a caller who waits for a run that has just ended gets its outcome and not the `closed` error
    // below.
    await yieldToEventLoop();
    for (const session of bus.sessions()) bus.publish(session, { kind: "error", error: closed() });
    await Promise.all([this.#announcer?.close(clock), this.#observers?.close()]);
    await this.#busRelay?.flush();
  }
}

function assertAllPriced(agents: ReadonlyMap<string, AgentPlan>): void {
  for (const agent of agents.values()) assertPriced(agents, agent, agent.limits);
}
