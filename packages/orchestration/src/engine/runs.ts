import { hash } from "node:crypto";
import {
  type Answer,
  BelayError,
  canonicalJson,
  type Ids,
  type Interrupt,
  type Limits,
  type Message,
  type RunOptions,
  type RunRow,
  type Store,
} from "@agent/contracts";
import type { AgentPlan } from "../core/agent-plan.ts";
import { withOwnCallIds } from "../core/call-ids.ts";
import { readOnly, unknownAgent } from "../core/errors.ts";
import type { DriverContext } from "../driver/context.ts";
import { blobHash } from "../features/artifacts/artifacts.ts";
import { assertPriced } from "../features/budget/limits.ts";
import { isAtRest, recordOf } from "../journal/index-rows.ts";
import type { Journal } from "../journal/journal.ts";
import { hasWork } from "../machine/decide.ts";
import { planFork } from "../replay/fork.ts";
import { readRecording, type StepAddress } from "../replay/recording.ts";
import { storeAnswer } from "./answers.ts";
import * as commands from "./commands.ts";
import { runRow } from "./queries.ts";
import { type RunHandle, runHandle } from "./run-handle.ts";
import type { Sessions } from "./sessions.ts";
import type { Watched } from "./watch-run.ts";

type Watching = Omit<Watched, "session" | "runId" | "drives">;

/** Starts, continues and stops runs. Each method appends first, and gives a handle once that is stored. */
export class Runs {
  readonly #context: DriverContext;
  readonly #store: Store;
  readonly #ids: Ids;
  readonly #sessions: Sessions;
  readonly #watching: Watching;
  readonly #assertOpen: () => void;

  constructor(context: DriverContext, watching: Watching, assertOpen: () => void) {
    this.#context = context;
    this.#store = context.store;
    this.#ids = context.ids;
    this.#sessions = watching.sessions;
    this.#watching = watching;
    this.#assertOpen = assertOpen;
  }

  async start(agent: string, input: Message[], options: RunOptions): Promise<RunHandle> {
    this.#assertOpen();
    assertPriced(this.#context.agents, this.#agent(agent), options.limits);
    commands.assertChosen(this.#agent(agent), options.tools);
    const { runId: run = this.#ids.run(), session = this.#ids.session(), scope, data, limits, tools } = options;
    const inputHash = hash("sha256", canonicalJson({ agent, input, scope, data, tools }), "base64url").slice(0, 22);
    const event = {
      type: "run.queued",
      run,
      agent,
      input: withOwnCallIds(input, this.#ids),
      inputHash,
      traceId: this.#ids.trace(),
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
    this.#assertOpen();
    const [latest] = await this.#store.runs({ session, limit: 1 });
    if (!latest)
      throw new BelayError("unknown_session", `There is no session "${session}". belay sessions lists them.`);
    const { name: agent, memory } = this.#agent(named ?? recordOf(latest).info.agent);
    if (!memory) throw new BelayError("invalid_config", `Agent "${agent}" has no memory. Give it memory: true.`);
    const run = this.#ids.run();
    const event = {
      type: "run.queued",
      run,
      agent,
      input: [] as Message[],
      inputHash: "",
      traceId: this.#ids.trace(),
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
    const recording = await readRecording(this.#store, await this.#row(id));
    const { conversation, queued } = planFork(recording, address, input && withOwnCallIds(input, this.#ids));
    assertPriced(this.#context.agents, this.#agent(queued.agent), queued.limits);
    const run = this.#ids.run();
    return this.#command(this.#ids.session(), async (journal) => {
      await journal.commit((draft) => {
        for (const [artifact, text] of Object.entries(recording.artifacts))
          draft.attach({ hash: blobHash(journal.session, artifact), text: JSON.stringify(text) });
        draft.add({ type: "session.forked", run: "", conversation });
        draft.add({ type: "run.queued", run, inputHash: "", traceId: this.#ids.trace(), ...queued });
      });
      return run;
    });
  }

  async resume(id: string, limits: Limits | undefined): Promise<RunHandle> {
    const row = await this.#row(id);
    const { agent, status, imported } = recordOf(row).info;
    if (imported) throw readOnly(row.session);
    if (status === "done" || status === "cancelled") return this.#handle(row, true);
    const plan = this.#agent(agent, id);
    assertPriced(this.#context.agents, plan, limits);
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
    this.#assertOpen();
    return this.#command(interrupt.session, (journal) => storeAnswer(this.#context, journal, interrupt, answer));
  }

  /** A handle that only watches. */
  async get(id: string): Promise<RunHandle> {
    return this.#handle(await this.#row(id), false);
  }

  /** Throws unless the runtime is open and has this agent. */
  assertHas(agent: string): void {
    this.#assertOpen();
    this.#agent(agent);
  }

  /** Appends, then drives whatever has become due. `append` gives the id of the run that it was for. */
  #command(session: string, append: (journal: Journal) => Promise<string>): Promise<RunHandle> {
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
    return runHandle(
      { ...this.#watching, session, runId, drives: drives && !this.#sessions.handsOver },
      this.#assertOpen,
    );
  }

  #row(id: string): Promise<RunRow> {
    this.#assertOpen();
    return runRow(this.#store, id);
  }
}
