import { hash } from "node:crypto";
import {
  type Answer,
  BelayError,
  canonicalJson,
  type Interrupt,
  isBelayError,
  type Limits,
  type Message,
  type RunOptions,
  type RunRow,
} from "@agent/contracts";
import type { AgentPlan } from "../core/agent-plan.ts";
import { readOnly, unknownAgent } from "../core/errors.ts";
import { withOwnCallIds } from "../core/history.ts";
import { blobHash } from "../features/artifacts/artifacts.ts";
import { withBytes } from "../features/attachments/load.ts";
import { assertPriced } from "../features/budget/limits.ts";
import type { Draft } from "../journal/draft.ts";
import { isAtRest, recordOf, runRow } from "../journal/index-rows.ts";
import type { Journal } from "../journal/journal.ts";
import { hasWork } from "../machine/decide.ts";
import { type ForkChanges, planFork } from "../replay/fork.ts";
import { readRecording, type StepAddress } from "../replay/recording.ts";
import { storeAnswer } from "./answers.ts";
import * as commands from "./commands.ts";
import type { EngineContext } from "./context.ts";
import { aboutNewRun, aboutStoredRun } from "./run-errors.ts";
import { type RunHandle, runHandle } from "./run-handle.ts";
import { onlyUser, usersIn } from "./session-user.ts";
import type { Sessions } from "./sessions.ts";

/** Starts, continues and stops runs. Each method appends first, and gives a handle once that is stored. An error names the run if that is stored, or may be. */
export class Runs {
  readonly #context: EngineContext;
  readonly #sessions: Sessions;

  constructor(context: EngineContext, sessions: Sessions) {
    this.#context = context;
    this.#sessions = sessions;
  }

  /** Queues a run. Starting again with the same `runId` and input gives a handle to the run that already exists. */
  async start(agent: string, input: Message[], options: RunOptions): Promise<RunHandle> {
    this.#context.assertOpen();
    assertPriced(this.#context.agents, this.#agent(agent), options.limits);
    commands.assertChosen(this.#agent(agent), options.tools);
    const { ids, store } = this.#context;
    const { runId: run = ids.run(), session = ids.session(), scope, user, data, limits, tools, messageIds } = options;
    const inputHash = hashOf({ agent, input, scope, user: user?.id, data, tools });
    const fields = { run, agent, input: withOwnCallIds(input, ids), inputHash, traceId: ids.trace() };
    const event = { type: "run.queued", ...fields, scope, user, data, limits, tools, messageIds } as const;

    const isForOwnerOnly = options.namespace === "user";
    const queuing = this.#sessions.use(session, async (journal) => {
      const row =
        options.runId === undefined
          ? await journal.commit((draft) => commands.queue(draft, session, event, isForOwnerOnly))
          : await commands.queueOnce(journal, store, event, isForOwnerOnly);
      if (!row) this.#sessions.advance(session, run);
      return row;
    });
    const existing = await queuing.catch((error) => Promise.reject(aboutNewRun(error, { runId: run, session })));
    if (!existing) return this.#handle({ id: run, session }, true);

    if (recordOf(existing).inputHash !== inputHash || existing.session !== (options.session ?? existing.session)) {
      throw new BelayError("conflict", `Run "${run}" exists with another input, agent or session. Use a new run id.`);
    }
    return this.#rejoin(existing);
  }

  /** Queues a run that distils the session into memories, under the agent of its latest run unless one is named. */
  async consolidate(session: string, named: string | undefined): Promise<RunHandle> {
    this.#context.assertOpen();
    const { ids, store } = this.#context;
    const [latest] = await store.runs({ session, limit: 1 });
    if (!latest)
      throw new BelayError("unknown_session", `There is no session "${session}". belay sessions lists them.`);
    const { name: agent, memory } = this.#agent(named ?? recordOf(latest).info.agent);
    if (!memory) throw new BelayError("invalid_config", `Agent "${agent}" has no memory. Give it memory: true.`);
    const run = ids.run();
    const fields = { run, agent, inputHash: "", traceId: ids.trace(), consolidates: true };
    const users = await usersIn(store, session);
    return this.#queue(session, run, (draft) => {
      // The agent's instructions and model may depend on a run's data, so the consolidation takes the latest run's.
      const [user, data] = [onlyUser(session, users, draft.state), draft.state.runs.at(-1)?.data];
      commands.queue(draft, session, { type: "run.queued", ...fields, input: [], user, data });
    });
  }

  /**
   * Starts a run in a new session, from just before a step of another. Forking again with the same `runId` and changes
   * gives a handle to the fork that already exists.
   */
  async fork(id: string, address: StepAddress, changes: ForkChanges, runId?: string): Promise<RunHandle> {
    const row = await this.#row(id);
    if (runId === undefined) return this.#fork(row, address, changes, { run: this.#context.ids.run(), inputHash: "" });
    const inputHash = hashOf({ id, address, changes });
    let existing = await this.#context.store.run(runId);
    if (!existing) {
      try {
        return await this.#fork(row, address, changes, { run: runId, inputHash });
      } catch (error) {
        if (!isBelayError(error) || error.code !== "taken") throw error;
        existing = await this.#row(runId);
      }
    }
    if (recordOf(existing).inputHash !== inputHash)
      throw new BelayError("conflict", `Run "${runId}" exists, and is not this fork. Use a new run id.`);
    return this.#rejoin(existing);
  }

  async #fork(
    source: RunRow,
    address: StepAddress,
    changes: ForkChanges,
    { run, inputHash }: { run: string; inputHash: string },
  ): Promise<RunHandle> {
    const { ids, store, agents } = this.#context;
    const recording = await readRecording(store, source);
    const input = changes.input && withOwnCallIds(changes.input, ids);
    const planned = await planFork(recording, address, { ...changes, input });
    const { conversation, queued } = await withBytes(store, source, planned);
    const agent = this.#agent(queued.agent);
    if (queued.fork?.overrides?.model === undefined) assertPriced(agents, agent, queued.limits);
    // Reading a long run takes a while, and a copy of one that has been erased meanwhile must not be stored.
    await this.#row(source.id);
    const session = ids.session();
    return this.#queue(session, run, (draft) => {
      for (const [artifact, text] of Object.entries(recording.artifacts))
        draft.attach({ hash: blobHash(session, artifact), text: JSON.stringify(text) });
      draft.add({ type: "session.forked", run: "", conversation });
      draft.add({ type: "run.queued", run, inputHash, traceId: ids.trace(), ...queued });
    });
  }

  async resume(id: string, limits: Limits | undefined): Promise<RunHandle> {
    const row = await this.#row(id);
    return this.#about(id, row.session, () => {
      const { agent, status, imported } = recordOf(row).info;
      if (imported) throw readOnly(row.session);
      if (status === "done" || status === "cancelled") return this.#handle(row, true);
      const plan = this.#agent(agent, id);
      assertPriced(this.#context.agents, plan, limits);
      const hasFailed = status === "failed";
      return this.#command(row.session, id, (draft) =>
        commands.resume(draft, id, this.#context.agents, hasFailed, limits),
      );
    });
  }

  async cancel(id: string): Promise<RunHandle> {
    const { session } = await this.#row(id);
    return this.#about(id, session, () => this.#command(session, id, (draft) => commands.cancel(draft, id)));
  }

  answer(interrupt: Interrupt, answer: Answer): Promise<RunHandle> {
    return this.#about(interrupt.rootRunId, interrupt.session, () => {
      this.#context.assertOpen();
      return this.#appending(interrupt.session, (journal) => storeAnswer(this.#context, journal, interrupt, answer));
    });
  }

  /** A handle that watches the run and never drives it. */
  async get(id: string): Promise<RunHandle> {
    return this.#handle(await this.#row(id), false);
  }

  /** Throws unless the runtime is open and has this agent. */
  assertHas(agent: string): void {
    this.#context.assertOpen();
    this.#agent(agent);
  }

  /** Does `work` on a stored run, and names the run in any error. */
  async #about(runId: string, session: string, work: () => RunHandle | Promise<RunHandle>): Promise<RunHandle> {
    try {
      return await work();
    } catch (error) {
      throw aboutStoredRun(error, { runId, session });
    }
  }

  /** A handle to a run that has been asked for again. If it is unfinished, it goes on. */
  #rejoin(row: RunRow): RunHandle {
    if (!isAtRest(recordOf(row).info.status)) this.#sessions.advance(row.session, row.id);
    return this.#handle(row, true);
  }

  /** A command that adds a new run. */
  #queue(session: string, runId: string, plan: (draft: Draft) => void): Promise<RunHandle> {
    return this.#command(session, runId, plan).catch((error) => Promise.reject(aboutNewRun(error, { runId, session })));
  }

  #command(session: string, runId: string, plan: (draft: Draft) => void): Promise<RunHandle> {
    return this.#appending(session, (journal) => journal.commit(plan).then(() => runId));
  }

  /** Appends, then drives whatever has become due. `append` gives the id of the run that it was for. */
  #appending(session: string, append: (journal: Journal) => Promise<string>): Promise<RunHandle> {
    return this.#sessions.use(session, async (journal) => {
      const id = await append(journal);
      if (hasWork(journal.state)) this.#sessions.advance(session, id);
      return this.#handle({ id, session }, true);
    });
  }

  #agent(name: string, runId?: string): AgentPlan {
    const agent = this.#context.agents.get(name);
    if (!agent) throw unknownAgent(name, this.#context.agents, runId);
    return agent;
  }

  #handle({ id: runId, session }: { id: string; session: string }, drives: boolean): RunHandle {
    const context = this.#context;
    return runHandle({ context, sessions: this.#sessions, session, runId, drives: drives && !context.handsOver });
  }

  #row(id: string): Promise<RunRow> {
    this.#context.assertOpen();
    return runRow(this.#context.store, id);
  }
}

/** Tells a repeated request for a run from another that uses the same id. */
function hashOf(request: object): string {
  return hash("sha256", canonicalJson(request), "base64url").slice(0, 22);
}
