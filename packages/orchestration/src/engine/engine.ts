import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import {
  type Clock,
  type Dispatcher,
  type Executor,
  type Ids,
  type Logger,
  messageOf,
  type Observer,
  type Relay,
  type Secrets,
  type Store,
  type TextFilter,
  type ToolTask,
} from "@agent/contracts";
import type { AgentPlan } from "../core/agent-plan.ts";
import { closed } from "../core/errors.ts";
import { manifestSource } from "../driver/build-manifest.ts";
import { checkedExecutor } from "../driver/checked-executor.ts";
import type { DriverContext } from "../driver/context.ts";
import { OverdueWrites } from "../driver/overdue-writes.ts";
import { Semaphore } from "../driver/semaphore.ts";
import { assertPriced } from "../features/budget/limits.ts";
import { rootIdOf } from "../features/unknown-outcomes/state.ts";
import type { Draft } from "../journal/draft.ts";
import { recordOf } from "../journal/index-rows.ts";
import { hasWork } from "../machine/decide.ts";
import type { AnyEvent } from "../machine/features.ts";
import type { Rest } from "../replay/segment.ts";
import { treesOf } from "../views/explain.ts";
import { Announcer, type InterruptHook } from "./announcer.ts";
import { Bus } from "./bus.ts";
import { Observers } from "./observers.ts";
import { Records } from "./records.ts";
import { RelayedNews } from "./relayed-news.ts";
import { type Report, reporter } from "./report.ts";
import { Runs } from "./runs.ts";
import { Sessions } from "./sessions.ts";
import { startSweeping } from "./sweeper.ts";

export type Concurrency = { sessions: number; tools: number; models: number; providers: Record<string, number> };

export type EngineOptions = {
  /** By name. */
  agents: ReadonlyMap<string, AgentPlan>;
  store: Store;
  clock: Clock;
  /** Gives a number from 0 up to 1, for the jitter of retries. */
  random(): number;
  ids: Ids;
  executor: Executor;
  secrets: Secrets;
  outputFilter: TextFilter;
  concurrency: Concurrency;
  dispatcher: Dispatcher;
  /** `own` drives what it is asked for. The others give that to the dispatcher, and only a `worker` takes work from it. */
  role?: "own" | "worker" | "front";
  relay?: Relay;
  /** Undefined for no sweep. */
  sweepMs?: number;
  onInterrupt?: InterruptHook;
  observers?: readonly Observer[];
  /** Called when this process has stored a top-level run's pause or end. It must not throw. */
  onRest?(rest: Rest): void;
  logger?: Logger;
  /** Belay's, for manifests. */
  version: string;
};

/** Orchestration's front door, which puts its parts together and stops them. Its arguments have been validated, and it knows its collaborators only as ports. */
export class Engine {
  readonly runs: Runs;
  readonly records: Records;
  readonly #context: DriverContext;
  readonly #store: Store;
  readonly #report: Report;
  readonly #bus = new Bus();
  readonly #sessions: Sessions;
  readonly #announcer: Announcer | undefined;
  readonly #observers: Observers | undefined;
  readonly #news: RelayedNews | undefined;
  readonly #stopTimers: (() => unknown)[] = [];
  #closing: Promise<void> | undefined;

  constructor(options: EngineOptions) {
    const {
      agents,
      store,
      clock,
      secrets,
      concurrency,
      dispatcher,
      role = "own",
      relay,
      sweepMs,
      onInterrupt,
      logger,
    } = options;
    for (const agent of agents.values()) assertPriced(agents, agent, agent.limits);
    const providers = new Map<string, Semaphore>();
    const provider = (name: string): Semaphore => {
      const slots = providers.get(name) ?? new Semaphore(concurrency.providers[name] ?? concurrency.models);
      providers.set(name, slots);
      return slots;
    };
    const report = reporter(logger);
    const observers = options.observers?.length ? new Observers(options.observers, clock, report) : undefined;
    const context: DriverContext = {
      store,
      clock,
      random: options.random,
      ids: options.ids,
      secrets,
      outputFilter: options.outputFilter,
      executor: checkedExecutor(options.executor, logger),
      agents,
      manifestOf: manifestSource(options.version, secrets),
      slots: { tools: new Semaphore(concurrency.tools), provider },
      onDelta: (session, delta) => {
        this.#bus.publish(session, { kind: "delta", delta });
        this.#news?.tellDelta(session, delta);
      },
      observeDelta: observers?.hearDelta.bind(observers),
      overdueWrites: new OverdueWrites(clock, (task, events) => this.#appendLate(task, events)),
      treeOf: async (session, run) => (await treesOf(store, session, run.queued.seq, { versions: false })).get(run.id),
      windows: new Map(),
      reminds: onInterrupt !== undefined || agents.size === 0,
    };
    const mostAtOnce = concurrency.sessions;
    const handsOver = role !== "own";
    const sessions = new Sessions({ context, bus: this.#bus, dispatcher, mostAtOnce, handsOver, report });
    this.#news = relay && new RelayedNews(relay, clock, this.#bus, (session) => sessions.isAdvancing(session));
    const assertOpen = (): void => this.assertOpen();
    this.runs = new Runs(
      context,
      { store, clock, bus: this.#bus, sessions, isRelayed: relay !== undefined },
      assertOpen,
    );
    this.records = new Records(context, sessions, assertOpen);
    this.#context = context;
    this.#store = store;
    this.#report = report;
    this.#sessions = sessions;
    this.#announcer = onInterrupt && new Announcer(onInterrupt, sessions, report);
    this.#observers = observers;
    sessions.onAppend = (journal, { entries, changes }) => {
      this.#news?.tellMoved(journal.session);
      this.#announcer?.hear(journal, entries);
      observers?.hear(changes);
      for (const { event, after } of changes) {
        const isRest = event.type === "run.paused" || event.type === "run.finished";
        if (isRest && rootIdOf(after, event.run) === event.run)
          options.onRest?.({ session: journal.session, runId: event.run, seq: after.seq });
      }
    };
    if (role === "front") return;
    this.#stopTimers.push(dispatcher.listen(async (session) => void (await sessions.wake(session))));
    if (sweepMs !== undefined)
      this.#stopTimers.push(
        startSweeping({ store, clock, sessions, everyMs: sweepMs, mostAtOnce, hasQueue: handsOver, report }),
      );
  }

  /** For runs that start or continue from now on. Throws if they cannot be used. Resolves once no run is going on under the others. */
  replaceAgents(agents: ReadonlyMap<string, AgentPlan>): Promise<unknown> {
    for (const agent of agents.values()) assertPriced(agents, agent, agent.limits);
    this.#context.agents = agents;
    return this.#sessions.drivers();
  }

  /** Takes up no more work of its own accord, and resolves once no run is going on here. */
  async drain(): Promise<void> {
    await Promise.all(this.#stopTimers.splice(0).map((stop) => stop()));
    while ((await this.#sessions.drivers()).length > 0);
  }

  /** Leaves the store open. */
  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  /** Resolves once the writes that outlived their timeouts have ended and been recorded. Undefined if there are none. */
  overdueWritesEnded(): Promise<void> | undefined {
    return this.#context.overdueWrites.ended();
  }

  async #close(): Promise<void> {
    await Promise.all([this.#sessions.close(), ...this.#stopTimers.map((stop) => stop())]);
    // Whoever is reading the outcome of a run that has just ended gets it first.
    await yieldToEventLoop();
    for (const session of this.#bus.sessions()) this.#bus.publish(session, { kind: "error", error: closed() });
    await Promise.all([this.#announcer?.close(this.#context.clock), this.#observers?.close()]);
    await this.#news?.flush();
  }

  async #appendLate(
    { traceId, contextRef: { session, runId, rootRunId = runId } }: ToolTask,
    events: (draft: Draft) => AnyEvent[],
  ): Promise<void> {
    try {
      await this.#sessions.use(session, async (journal) => {
        // The session may have been deleted, and its name and even the run's taken by someone else.
        const row = await this.#store.run(rootRunId);
        if (!row || recordOf(row).info.traceId !== traceId) return;
        const woken = await journal.commit((draft) => {
          draft.addAll(events(draft));
          return draft.entries[0] && rootIdOf(draft.state, draft.entries[0].run);
        });
        if (woken !== undefined && hasWork(journal.state)) this.#sessions.advance(session, woken);
      });
    } catch (error) {
      this.#report("a write's late result could not be stored", { traceId, session, runId, error: messageOf(error) });
    }
  }

  assertOpen(): void {
    if (this.#closing) throw closed();
  }
}
