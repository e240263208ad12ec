import { hash } from "node:crypto";
import {
  type Answer,
  BelayError,
  canonicalJson,
  type Executor,
  type Interrupt,
  type Limits,
  type Logger,
  type Message,
  messageOf,
  type RowQuery,
  type RunInfo,
  type RunOptions,
  type RunRow,
  type Secrets,
  type Store,
} from "@agent/contracts";
import { guardedExecutor } from "../driver/guarded-executor.ts";
import { Semaphore } from "../driver/semaphore.ts";
import { closed, unknownAgent } from "../errors.ts";
import { newId, withOwnCallIds } from "../ids.ts";
import type { Draft } from "../journal/draft.ts";
import type { NewEvent } from "../journal/events.ts";
import { isAtRest } from "../journal/index-rows.ts";
import { type AgentPlan, manifestSource } from "../journal/manifest.ts";
import { hasWork } from "../machine/decide.ts";

import { conversationOf } from "../machine/turns.ts";
import { Bus } from "./bus.ts";
import * as commands from "./commands.ts";
import { infoOf, interruptRecordOf, recordOf, runRow } from "./queries.ts";
import { type RunHandle, runHandle } from "./run-handle.ts";
import { Sessions } from "./sessions.ts";

export type Concurrency = { sessions: number; tools: number; models: number; providers: Record<string, number> };

export type EngineOptions = {
  agents: readonly AgentPlan[];
  store: Store;
  executor: Executor;
  secrets: Secrets;
  concurrency: Concurrency;
  logger?: Logger;
  /** Belay's, for manifests. */
  version: string;
};

/** Orchestration's front door. Its arguments have been validated, and it knows its collaborators only as ports. */
export class Engine {
  readonly #agents: ReadonlyMap<string, AgentPlan>;
  readonly #store: Store;
  readonly #secrets: Secrets;
  readonly #logger: Logger | undefined;
  readonly #bus = new Bus();
  readonly #sessions: Sessions;
  #closing: Promise<void> | undefined;

  constructor({ agents, store, executor, secrets, concurrency, logger, version }: EngineOptions) {
    for (const agent of agents) commands.assertPriced(agent, agent.limits);
    this.#agents = new Map(agents.map((agent) => [agent.name, agent]));
    this.#store = store;
    this.#secrets = secrets;
    this.#logger = logger;
    const providers = new Map(
      agents.map(({ model: { provider } }) => [
        provider,
        new Semaphore(concurrency.providers[provider] ?? concurrency.models),
      ]),
    );
    this.#sessions = new Sessions(
      {
        store,
        secrets,
        executor: guardedExecutor(executor, logger),
        agents: this.#agents,
        manifestOf: manifestSource(version, secrets),
        slots: { tools: new Semaphore(concurrency.tools), providers },
        onDelta: (session, delta) => this.#bus.publish(session, { kind: "delta", delta }),
        recordLate: (session, traceId, event) => this.#recordLate(session, traceId, event),
      },
      this.#bus,
      concurrency.sessions,
      logger,
    );
  }

  async start(agent: string, input: Message[], options: RunOptions): Promise<RunHandle> {
    this.#assertOpen();
    commands.assertPriced(this.#agent(agent), options.limits);
    const { runId: run = newId.run(), session = newId.session(), scope, data, limits } = options;
    const inputHash = hash("sha256", canonicalJson({ agent, input, scope, data }), "base64url").slice(0, 22);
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

  async resume(id: string, limits: Limits | undefined): Promise<RunHandle> {
    const row = await this.#row(id);
    const { agent, status } = recordOf(row).info;
    if (status === "done" || status === "cancelled") return this.#handle(row, true);
    commands.assertPriced(this.#agent(agent, id), limits);
    await this.#command(row, (draft) => commands.resume(draft, id, status === "failed", limits));
    return this.#handle(row, true);
  }

  async cancel(id: string): Promise<RunHandle> {
    const row = await this.#row(id);
    await this.#command(row, (draft) => commands.cancel(draft, id));
    return this.#handle(row, true);
  }

  async answer(id: string, answer: Answer): Promise<RunHandle> {
    this.#assertOpen();
    const row = await this.#store.interrupt(id);
    if (!row) {
      throw new BelayError("unknown_interrupt", `This store has no interrupt "${id}". belay show <run> lists a run's.`);
    }
    const run = { id: interruptRecordOf(row).interrupt.rootRunId, session: row.session };
    const wasOpen = await this.#command(run, (draft) => commands.answer(draft, id, answer));
    if (!wasOpen) {
      commands.assertSameAnswer(
        interruptRecordOf((await this.#store.interrupt(id)) ?? row),
        this.#secrets.scrub(answer),
      );
    }
    return this.#handle(run, true);
  }

  /** A handle that only watches. */
  async get(id: string): Promise<RunHandle> {
    return this.#handle(await this.#row(id), false);
  }

  async runs(query: RowQuery & { status?: string }): Promise<RunInfo[]> {
    this.#assertOpen();
    return Promise.all(
      (await this.#store.runs(query)).map((row) => infoOf(this.#store, row, this.#sessions.isAdvancing(row.session))),
    );
  }

  async interrupts(query: RowQuery): Promise<Interrupt[]> {
    this.#assertOpen();
    return (await this.#store.interrupts(query)).map((row) => interruptRecordOf(row).interrupt);
  }

  async history(session: string): Promise<Message[]> {
    this.#assertOpen();
    return this.#sessions.use(session, ({ state }) => structuredClone(conversationOf(state)));
  }

  async deleteSession(session: string): Promise<boolean> {
    this.#assertOpen();
    await this.#sessions.settle(session);
    const result = this.#sessions.isAdvancing(session) ? "leased" : await this.#store.deleteSession(session);
    if (result !== "leased") return result === "deleted";
    throw new BelayError(
      "session_busy",
      `Session "${session}" has a run going. Cancel it or wait for it, then delete again.`,
    );
  }

  /** Leaves the store open. */
  close(): Promise<void> {
    this.#closing ??= this.#sessions.close().then(async () => {
      // Whoever is reading the outcome of a run that has just ended gets it first.
      await new Promise((resolve) => setImmediate(resolve));
      for (const session of this.#bus.sessions()) this.#bus.publish(session, { kind: "error", error: closed() });
    });
    return this.#closing;
  }

  /** Appends, then drives whatever has become due. */
  #command<T>({ id, session }: { id: string; session: string }, plan: (draft: Draft) => T): Promise<T> {
    return this.#sessions.use(session, async (journal) => {
      const value = await journal.commit(plan);
      if (hasWork(journal.state)) this.#sessions.advance(session, id);
      return value;
    });
  }

  async #recordLate(session: string, traceId: string, event: NewEvent): Promise<void> {
    try {
      await this.#sessions.use(session, async (journal) => {
        // The session may have been deleted, and its name and even the run's taken by someone else.
        const row = await this.#store.run(event.run);
        if (!row || recordOf(row).info.traceId !== traceId) return;
        await journal.commit((draft) => draft.add(event));
        this.#sessions.advance(session, event.run);
      });
    } catch (error) {
      const fields = { layer: "orchestration", component: "driver", traceId, session, runId: event.run };
      this.#logger?.error({ ...fields, error: messageOf(error) }, "a write's late result could not be stored");
    }
  }

  #agent(name: string, runId?: string): AgentPlan {
    const agent = this.#agents.get(name);
    if (!agent) throw unknownAgent(name, this.#agents, runId);
    return agent;
  }

  #row(id: string): Promise<RunRow> {
    this.#assertOpen();
    return runRow(this.#store, id);
  }

  #handle({ id: runId, session }: { id: string; session: string }, drives: boolean): RunHandle {
    const watched = { store: this.#store, bus: this.#bus, sessions: this.#sessions, session, runId, drives };
    return runHandle(watched, () => this.#assertOpen());
  }

  #assertOpen(): void {
    if (this.#closing) throw closed();
  }
}
