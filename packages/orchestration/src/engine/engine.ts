import { hash } from "node:crypto";
import {
  type Answer,
  BelayError,
  canonicalJson,
  type Dispatcher,
  type Executor,
  type Interrupt,
  type Limits,
  type Logger,
  type Message,
  messageOf,
  noSuchPage,
  type Observer,
  type Recording,
  type Relay,
  type RowQuery,
  type RunCheck,
  type RunInfo,
  type RunOptions,
  type RunRow,
  type Secrets,
  type SessionInfo,
  type Store,
  type TextFilter,
  type ToolTask,
} from "@agent/contracts";
import { checkedExecutor } from "../driver/checked-executor.ts";
import type { DriverContext } from "../driver/context.ts";
import { Semaphore } from "../driver/semaphore.ts";
import { Stragglers } from "../driver/stragglers.ts";
import { closed, readOnly, unknownAgent } from "../errors.ts";
import type { Rest } from "../explain/segment.ts";
import { newId, withOwnCallIds } from "../ids.ts";
import { blobHash, readArtifact } from "../journal/artifacts.ts";
import type { Draft } from "../journal/draft.ts";
import { isAtRest } from "../journal/index-rows.ts";
import type { Journal } from "../journal/journal.ts";
import { type AgentPlan, manifestSource } from "../journal/manifest.ts";
import { hasWork } from "../machine/decide.ts";
import { rootIdOf } from "../machine/tree.ts";
import { planFork } from "../replay/fork.ts";
import { readRecording, type StepAddress } from "../replay/recording.ts";
import { Announcer, type InterruptHook } from "./announcer.ts";
import { storeAnswer } from "./answers.ts";
import { Bus } from "./bus.ts";
import { checkRuns } from "./check-runs.ts";
import * as commands from "./commands.ts";
import { Observers } from "./observers.ts";
import { infoOf, interruptRecord, interruptRecordOf, recordOf, runRow } from "./queries.ts";
import { RelayedNews } from "./relayed-news.ts";
import { type Report, reporter } from "./report.ts";
import { type RunHandle, runHandle } from "./run-handle.ts";
import * as keeping from "./session-keeping.ts";
import { Sessions } from "./sessions.ts";
import { startSweeping } from "./sweeper.ts";

export type Concurrency = { sessions: number; tools: number; models: number; providers: Record<string, number> };

export type EngineOptions = {
  /** By name. */
  agents: ReadonlyMap<string, AgentPlan>;
  store: Store;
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

/** Orchestration's front door. Its arguments have been validated, and it knows its collaborators only as ports. */
export class Engine {
  readonly #context: DriverContext;
  readonly #store: Store;
  readonly #report: Report;
  readonly #bus = new Bus();
  readonly #sessions: Sessions;
  readonly #announcer: Announcer | undefined;
  readonly #observers: Observers | undefined;
  readonly #news: RelayedNews | undefined;
  readonly #handsOver: boolean;
  readonly #stopTimers: (() => unknown)[] = [];
  #closing: Promise<void> | undefined;

  constructor(options: EngineOptions) {
    const {
      agents,
      store,
      secrets,
      concurrency,
      dispatcher,
      role = "own",
      relay,
      sweepMs,
      onInterrupt,
      logger,
    } = options;
    for (const agent of agents.values()) commands.assertPriced(agents, agent, agent.limits);
    const providers = new Map<string, Semaphore>();
    const provider = (name: string): Semaphore => {
      const slots = providers.get(name) ?? new Semaphore(concurrency.providers[name] ?? concurrency.models);
      providers.set(name, slots);
      return slots;
    };
    const report = reporter(logger);
    const observers = options.observers?.length ? new Observers(options.observers, report) : undefined;
    const context: DriverContext = {
      store,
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
      stragglers: new Stragglers((task, plan) => this.#appendLate(task, plan)),
      windows: new Map(),
      announces: onInterrupt !== undefined || agents.size === 0,
    };
    const mostAtOnce = concurrency.sessions;
    const handsOver = role !== "own";
    const sessions = new Sessions({ context, bus: this.#bus, dispatcher, mostAtOnce, handsOver, report });
    this.#news = relay && new RelayedNews(relay, this.#bus, (session) => sessions.isAdvancing(session));
    this.#handsOver = handsOver;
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
        startSweeping({ store, sessions, everyMs: sweepMs, mostAtOnce, hasQueue: handsOver, report }),
      );
  }

  async start(agent: string, input: Message[], options: RunOptions): Promise<RunHandle> {
    this.assertOpen();
    commands.assertPriced(this.#context.agents, this.#agent(agent), options.limits);
    commands.assertChosen(this.#agent(agent), options.tools);
    const { runId: run = newId.run(), session = newId.session(), scope, data, limits, tools } = options;
    const inputHash = hash("sha256", canonicalJson({ agent, input, scope, data, tools }), "base64url").slice(0, 22);
    const event = {
      type: "run.queued",
      run,
      agent,
      input: withOwnCallIds(input),
      inputHash,
      traceId: newId.trace(),
      scope,
      data,
      limits,
      tools,
    } as const;

    const existing = await this.#sessions.use(session, async (journal) => {
      const row =
        options.runId === undefined
          ? await journal.commit((draft) => commands.queue(draft, session, event))
          : await commands.queueOnce(journal, this.#store, event);
      if (!row) this.#sessions.advance(session, run);
      return row;
    });
    if (!existing) return this.#handle({ id: run, session }, true);

    if (recordOf(existing).inputHash !== inputHash || existing.session !== (options.session ?? existing.session)) {
      throw new BelayError("conflict", `Run "${run}" exists with another input, agent or session. Use a new run id.`);
    }
    if (!isAtRest(recordOf(existing).info.status)) this.#sessions.advance(existing.session, run);
    return this.#handle(existing, true);
  }

  /** Queues a run that distils the session into memories, under the agent of its latest run unless one is named. */
  async consolidate(session: string, named: string | undefined): Promise<RunHandle> {
    this.assertOpen();
    const [latest] = await this.#store.runs({ session, limit: 1 });
    if (!latest)
      throw new BelayError("unknown_session", `There is no session "${session}". belay sessions lists them.`);
    const { name: agent, memory } = this.#agent(named ?? recordOf(latest).info.agent);
    if (!memory) throw new BelayError("invalid_config", `Agent "${agent}" has no memory. Give it memory: true.`);
    const run = newId.run();
    const event = {
      type: "run.queued",
      run,
      agent,
      input: [] as Message[],
      inputHash: "",
      traceId: newId.trace(),
      consolidates: true,
    } as const;
    return this.#command(session, async (journal) => {
      // Its instructions and its model may depend on the run's data.
      await journal.commit((draft) =>
        commands.queue(draft, session, { ...event, data: draft.state.runs.at(-1)?.data }),
      );
      return run;
    });
  }

  /** Starts a run in a new session, from just before a step of another. */
  async fork(id: string, address: StepAddress, input: Message[] | undefined): Promise<RunHandle> {
    const recording = await this.recording(id);
    const { conversation, queued } = planFork(recording, address, input && withOwnCallIds(input));
    commands.assertPriced(this.#context.agents, this.#agent(queued.agent), queued.limits);
    const run = newId.run();
    return this.#command(newId.session(), async (journal) => {
      await journal.commit((draft) => {
        for (const [artifact, text] of Object.entries(recording.artifacts))
          draft.attach({ hash: blobHash(journal.session, artifact), text: JSON.stringify(text) });
        draft.add({ type: "session.forked", run: "", conversation });
        draft.add({ type: "run.queued", run, inputHash: "", traceId: newId.trace(), ...queued });
      });
      return run;
    });
  }

  /** With nothing taken out. */
  async recording(id: string): Promise<Recording> {
    return readRecording(this.#store, await this.#row(id));
  }

  async resume(id: string, limits: Limits | undefined): Promise<RunHandle> {
    const row = await this.#row(id);
    const { agent, status, imported } = recordOf(row).info;
    if (imported) throw readOnly(row.session);
    if (status === "done" || status === "cancelled") return this.#handle(row, true);
    const plan = this.#agent(agent, id);
    commands.assertPriced(this.#context.agents, plan, limits);
    return this.#command(row.session, async (journal) => {
      await journal.commit((draft) => commands.resume(draft, id, this.#context.agents, status === "failed", limits));
      return id;
    });
  }

  async cancel(id: string): Promise<RunHandle> {
    return this.#command((await this.#row(id)).session, async (journal) => {
      await journal.commit((draft) => commands.cancel(draft, id));
      return id;
    });
  }

  async answer(interrupt: Interrupt, answer: Answer): Promise<RunHandle> {
    this.assertOpen();
    return this.#command(interrupt.session, (journal) => storeAnswer(this.#context, journal, interrupt, answer));
  }

  /** For runs that start or continue from now on. Throws if they cannot be used. Resolves once no run is going on under the others. */
  replaceAgents(agents: ReadonlyMap<string, AgentPlan>): Promise<unknown> {
    for (const agent of agents.values()) commands.assertPriced(agents, agent, agent.limits);
    this.#context.agents = agents;
    return this.#sessions.drivers();
  }

  /** Throws unless the runtime is open and has this agent. */
  assertHas(agent: string): void {
    this.assertOpen();
    this.#agent(agent);
  }

  /** Takes up no more work of its own accord, and resolves once no run is going on here. */
  async drain(): Promise<void> {
    await Promise.all(this.#stopTimers.splice(0).map((stop) => stop()));
    while ((await this.#sessions.drivers()).length > 0);
  }

  /** A handle that only watches. */
  async get(id: string): Promise<RunHandle> {
    return this.#handle(await this.#row(id), false);
  }

  async runs(query: RowQuery & { status?: string }): Promise<RunInfo[]> {
    this.assertOpen();
    if (query.after !== undefined && !(await this.#store.run(query.after))) throw noSuchPage("run", query.after);
    return Promise.all(
      (await this.#store.runs(query)).map((row) => infoOf(this.#store, row, this.#sessions.isSeenTo(row.session))),
    );
  }

  async interrupts(query: RowQuery): Promise<Interrupt[]> {
    this.assertOpen();
    const { after } = query;
    if (after !== undefined && !(await this.#store.interrupt(after))) throw noSuchPage("interrupt", after);
    return (await this.#store.interrupts(query)).map((row) => interruptRecordOf(row).interrupt);
  }

  /** Open or not. */
  async interrupt(id: string): Promise<Interrupt> {
    this.assertOpen();
    return (await interruptRecord(this.#store, id)).interrupt;
  }

  async check(): Promise<RunCheck[]> {
    this.assertOpen();
    return checkRuns(this.#context, this.#sessions);
  }

  async sessions(query: Omit<RowQuery, "session">): Promise<SessionInfo[]> {
    this.assertOpen();
    return keeping.listSessions(this.#store, query);
  }

  async history(session: string): Promise<Message[]> {
    this.assertOpen();
    return structuredClone(
      await this.#sessions.use(session, ({ state }) => keeping.wholeConversation(this.#store, session, state)),
    );
  }

  async artifact(session: string, id: string): Promise<string | undefined> {
    this.assertOpen();
    return readArtifact(this.#store, session, id);
  }

  async clearSession(session: string): Promise<boolean> {
    this.assertOpen();
    return this.#sessions.use(session, (journal) => journal.commit((draft) => keeping.clear(draft, session)));
  }

  async deleteSession(session: string): Promise<boolean> {
    this.assertOpen();
    await this.#sessions.settle(session);
    const result = this.#sessions.isAdvancing(session) ? "leased" : await this.#store.deleteSession(session);
    if (result === "leased") throw keeping.sessionBusy(session, "delete");
    return result === "deleted";
  }

  async pruneSessions(options: keeping.PruneOptions): Promise<string[]> {
    this.assertOpen();
    await this.#sessions.settleAll();
    return keeping.prune(this.#store, options);
  }

  /** Leaves the store open. */
  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  /** Resolves once the writes that outlived their timeouts have ended and been recorded. Undefined if there are none. */
  stragglersEnded(): Promise<void> | undefined {
    return this.#context.stragglers.ended();
  }

  async #close(): Promise<void> {
    await Promise.all([this.#sessions.close(), ...this.#stopTimers.map((stop) => stop())]);
    // Whoever is reading the outcome of a run that has just ended gets it first.
    await new Promise((resolve) => setImmediate(resolve));
    for (const session of this.#bus.sessions()) this.#bus.publish(session, { kind: "error", error: closed() });
    await Promise.all([this.#announcer?.close(), this.#observers?.close()]);
    await this.#news?.flush();
  }

  /** Appends, then drives whatever has become due. `append` gives the id of the run that it was for. */
  #command(session: string, append: (journal: Journal) => Promise<string>): Promise<RunHandle> {
    return this.#sessions.use(session, async (journal) => {
      const id = await append(journal);
      if (hasWork(journal.state)) this.#sessions.advance(session, id);
      return this.#handle({ id, session }, true);
    });
  }

  async #appendLate(
    { traceId, contextRef: { session, runId, rootRunId = runId } }: ToolTask,
    plan: (draft: Draft) => void,
  ): Promise<void> {
    try {
      await this.#sessions.use(session, async (journal) => {
        // The session may have been deleted, and its name and even the run's taken by someone else.
        const row = await this.#store.run(rootRunId);
        if (!row || recordOf(row).info.traceId !== traceId) return;
        const woken = await journal.commit((draft) => {
          plan(draft);
          return draft.entries[0] && rootIdOf(draft.state, draft.entries[0].run);
        });
        if (woken !== undefined && hasWork(journal.state)) this.#sessions.advance(session, woken);
      });
    } catch (error) {
      this.#report("a write's late result could not be stored", { traceId, session, runId, error: messageOf(error) });
    }
  }

  #agent(name: string, runId?: string): AgentPlan {
    const agent = this.#context.agents.get(name);
    if (!agent) throw unknownAgent(name, this.#context.agents, runId);
    return agent;
  }

  #row(id: string): Promise<RunRow> {
    this.assertOpen();
    return runRow(this.#store, id);
  }

  #handle({ id: runId, session }: { id: string; session: string }, drives: boolean): RunHandle {
    const watched = {
      store: this.#store,
      bus: this.#bus,
      sessions: this.#sessions,
      session,
      runId,
      drives: drives && !this.#handsOver,
      isRelayed: this.#news !== undefined,
    };
    return runHandle(watched, () => this.assertOpen());
  }

  assertOpen(): void {
    if (this.#closing) throw closed();
  }
}
