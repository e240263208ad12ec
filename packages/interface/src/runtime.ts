import type { Schema } from "@agent/capability-tools";
import type {
  Answer,
  AnswerFilter,
  Erased,
  EraseOptions,
  Interrupt,
  InterruptFilter,
  InterruptInfo,
  Memory,
  Message,
  Recording,
  RunCheck,
  RunInfo,
  RunOptions,
  RunStatus,
  SessionInfo,
  Stats,
  Verification,
  VerifyOptions,
} from "@agent/contracts";
import { type Json, memoryScope } from "@agent/contracts";
import {
  amount,
  between,
  check,
  count,
  given,
  identifier,
  limitsSchema,
  pageLimit,
  textual,
} from "@agent/contracts/options";
import { redactor } from "@agent/infra";
import { importRecording, type RunHandle, redacted } from "@agent/orchestration";
import * as z from "zod";
import { type ScopedMemory, scopedMemory } from "./memory/scoped-memory.ts";
import { convertReply, toAnswer } from "./options/answer.ts";
import { toErasureTarget } from "./options/erase-options.ts";
import { answerFilter, interruptFilter } from "./options/inbox-options.ts";
import { prepareOptions } from "./options/prepare-options.ts";
import { type Input, toMessages, toRunOptions } from "./options/run-input.ts";
import type { RuntimeOptions } from "./options/runtime-options.ts";
import { type SearchOptions, searchFields } from "./options/search-options.ts";
import { type ToolEntry, toolEntrySchema } from "./options/tool-entries.ts";
import { toRecording } from "./recordings/read-recording.ts";
import { flowMessages } from "./run-schemas/flow-input.ts";
import { fittedData } from "./run-schemas/run-data.ts";
import type { OptionsWith } from "./run-schemas/types.ts";
import { Namespaces } from "./wiring/namespaces.ts";
import { type Wired, wireRuntime } from "./wiring/wire-runtime.ts";

export type ListOptions = {
  /** Only those of this session. */
  session?: string;
  /** Only those of this scope. */
  scope?: string;
  /** Only those of the user with this id. A session is that of the user of its first run. */
  user?: string;
  /** Only the runs with this status. */
  status?: RunStatus;
  /** The size of a page, at most 10,000. Default: 100. */
  limit?: number;
  /** The id of the last item on the page before. */
  after?: string;
};

type ForkOptions = {
  /** The step at which the model is asked again, counted from 1. The steps before it are kept. */
  at: number;
  /** At step 1, this replaces the run's input. At a later step, it follows the steps that are kept. */
  input?: Input;
  /** The id of a descendant, to fork at one of its steps and not at the run's own. */
  child?: string;
  /** A model's name, as `provider/id`. It replaces the model of every agent in the fork's session. */
  model?: string;
  /** These replace the instructions of the agent that took the step, in the fork's session. */
  instructions?: string;
  /** The fork's id, which makes forking idempotent. Using it again returns that fork, or throws `conflict` if the options differ. */
  runId?: string;
  /** Makes `runId` a name of the source's scope or user, as it does for `start`. */
  namespace?: RunOptions["namespace"];
};

type StatsOptions = Pick<ListOptions, "scope" | "user" | "session"> & {
  /** Only the runs of this agent. */
  agent?: string;
  /** Only the runs that were queued within this time. Default: all. */
  withinMs?: number;
  /** Also divides `withinMs` into this many equal periods, at most 200, with totals for each. */
  periods?: number;
  /** Only this many of the newest runs. Default: all. */
  limit?: number;
  /** Reads the journals of only this many runs, chosen at random, and counts the rest from the index. Default: all. */
  sample?: number;
};

type ExportOptions = {
  /** Leaves personal data in the recording. Default: false. */
  keepPersonalData?: boolean;
};

type ConsolidateOptions = {
  /** The agent whose model does the work. Default: that of the session's latest run. */
  agent?: string;
};

type MemoryOptions = {
  /** The id of the user whose memory it is. Default: the scope's own. */
  user?: string;
};

type PruneOptions = Pick<ListOptions, "scope"> & {
  /** How long a session must have been idle. */
  olderThanMs: number;
  /** Only lists the sessions, and deletes none. Default: false. */
  dryRun?: boolean;
};

/**
 * Agents on a store. A method that refuses rejects with a `BelayError`. A run that fails does not reject: its
 * `Outcome` says so.
 */
export type Runtime = {
  /**
   * Starts a run, and resolves once it is stored. If `agent` is only a name, give the type of its output as `Output`.
   */
  start<Output = string>(
    agent: string | { name: string; output?: Schema<Output> },
    input: Input,
    options?: RunOptions,
  ): Promise<RunHandle<Output>>;
  /**
   * Continues a crashed or failed run with the current code, and with new `limits` if they are given. If a live
   * process holds the run, this only follows it.
   */
  resume<Output = string>(runId: string, options?: Pick<RunOptions, "limits">): Promise<RunHandle<Output>>;
  /** Answers an interrupt, and continues its run. The first answer wins, and repeating it is harmless. */
  answer<Output = string>(interruptId: string, answer: Answer): Promise<RunHandle<Output>>;
  /**
   * Cancels a run. Model calls and reads stop at once, open approvals are withdrawn, and a write that has started may
   * finish.
   */
  cancel<Output = string>(runId: string): Promise<RunHandle<Output>>;
  /**
   * Starts a run in a new session that keeps the steps before `at`, and asks the model again from there. The new run
   * asks a person before any call that is not a read.
   */
  fork<Output = string>(runId: string, options: ForkOptions): Promise<RunHandle<Output>>;
  /**
   * Gives the run and the conversation before it as JSON. Credentials are removed, and so is personal data unless
   * `keepPersonalData` is set.
   */
  export(runId: string, options?: ExportOptions): Promise<Recording>;
  /**
   * Stores what `export` gave, so that it can be read or forked. An imported run never continues, and nobody is asked
   * its questions.
   */
  import<Output = string>(recording: unknown): Promise<RunHandle<Output>>;
  /**
   * Totals over the stored runs, and by agent, model and tool. It reads each run's journal, so narrow it on a large
   * store.
   */
  stats(options?: StatsOptions): Promise<Stats>;
  /** Gives an agent more tools from its next run on, in this process only. If one is refused, none is added. */
  register(agent: string | { name: string }, ...tools: ToolEntry[]): Promise<void>;
  /** Gives a handle that watches a stored run, and does not continue it. */
  get<Output = string>(runId: string): Promise<RunHandle<Output>>;
  /**
   * Gives the stored id of the session or run that a scope, or one of its users, knows by this name. It is undefined if
   * they have none, even if another has. A stored id of theirs is given back as it is. `user` is an id.
   */
  locate(kind: "session" | "run", name: string, owner: { scope?: string; user?: string }): Promise<string | undefined>;
  /** Lists or searches runs, newest first. */
  runs(options?: ListOptions & SearchOptions): Promise<RunInfo[]>;
  /** Lists the open interrupts, oldest first. */
  interrupts(options?: Omit<ListOptions, "status"> & InterruptFilter): Promise<Interrupt[]>;
  /**
   * Lists the interrupts that have been answered or closed, the latest first: who answered what and when, and what
   * became of the call.
   *
   * @example
   * ```ts
   * import type { Runtime } from "belay-agent";
   *
   * declare const runtime: Runtime;
   * for (const { answer, closedAt, result } of await runtime.answers({ tool: "refund", text: "order 7" }))
   *   console.log(answer?.by, answer?.type, closedAt, result?.status);
   * ```
   */
  answers(options?: Omit<ListOptions, "status"> & AnswerFilter): Promise<InterruptInfo[]>;
  /** What this runtime's agents and tools would mean for each queued, running or paused run. It changes nothing. */
  check(): Promise<RunCheck[]>;
  /** Lists sessions, newest first. For the next page, give the last one's `session` as `after`. */
  sessions(options?: Omit<ListOptions, "session" | "status">): Promise<SessionInfo[]>;
  /** Gives the whole conversation without the instructions: what has been compacted too, but not what has been rewound. */
  history(session: string): Promise<Message[]>;
  /** Gives the whole text of a tool's result that was too long to show the model. */
  artifact(session: string, id: string): Promise<string | undefined>;
  /**
   * Makes the session's next run start with no history, and keeps the journal. Resolves to whether the session exists.
   * Refuses while a run is unfinished.
   */
  clearSession(session: string): Promise<boolean>;
  /**
   * Takes back the run `before` and every later run of the session, and resolves to their ids. The model forgets what
   * was said from there on. It is told of the writes that were made, and asking for one again gives the earlier result.
   * Unfinished runs among them are cancelled first, and their started writes are waited for. If `before` has been
   * rewound already, nothing changes.
   *
   * @example
   * ```ts
   * import type { Runtime } from "belay-agent";
   *
   * declare const runtime: Runtime;
   * const first = await runtime.start("travel", "Book Paris", { session: "trip" });
   * await runtime.rewind("trip", { before: first.id });
   * await runtime.start("travel", "Book Rome", { session: "trip" });
   * ```
   */
  rewind(
    session: string,
    options: {
      /** The id of the first run to take back. */
      before: string;
    },
  ): Promise<{ runs: string[] }>;
  /** Deletes a session and its runs. Resolves to whether it existed. Refuses while one of its runs is going. */
  deleteSession(session: string): Promise<boolean>;
  /** Deletes idle sessions, except those with an unfinished run or an open interrupt. Resolves to their ids. */
  pruneSessions(options: PruneOptions): Promise<string[]>;
  /**
   * Removes a user's or a scope's sessions and memories for good, and counts them. It cancels their unfinished runs, and
   * refuses while a write is running. If the process dies meanwhile, the sweep of another finishes it.
   */
  erase(options: EraseOptions): Promise<Erased>;
  /**
   * Checks the database and every session's journal, index rows, snapshot and blobs, and reports what is damaged. It
   * changes nothing unless `repair` is set, and other processes may go on using the store.
   */
  verify(options?: VerifyOptions): Promise<Verification>;
  /**
   * Gives a scope's long-term memory, or that of one user within it. Without a scope, it is the memory of the sessions
   * that have none.
   */
  memory(scope?: string, options?: MemoryOptions): ScopedMemory;
  /** Starts a run that turns what has been said since the last consolidation into memories. They are its output. */
  consolidate(session: string, options?: ConsolidateOptions): Promise<RunHandle<Memory[]>>;
  /** Waits for started writes and stops everything else. Unfinished runs can be resumed. */
  close(): Promise<void>;
};

/** An agent or a flow. Only its name is read: the rest gives the types of its output, its data and its input. */
type Startable<Output, Data, Value> = {
  /** The name that the runtime knows it by. */
  name: string;
  /** Carries the type of its output. */
  output?: Schema<Output>;
  /** Carries the types that its schemas accept. They are not inferred if `Output` is given, so any value fits too. */
  run?: ((input: Input | Value, options?: OptionsWith<Data>) => unknown) | object;
};

/**
 * What `createRuntime` gives: a `Runtime` whose `start` is typed by the agent's schemas. `Runtime` has the simpler
 * `start`, which is easier to wrap.
 */
export type TypedRuntime = Omit<Runtime, "start"> & {
  /**
   * Starts a run, and resolves once it is stored. If `agent` is only a name, give the type of its output as `Output`.
   * A flow with an `input` schema takes a value as its input.
   */
  start<Output = string, Data = Json, Value = Record<string, Json>>(
    agent: string | Startable<Output, Data, Value>,
    input: Input | Exclude<Value, Input>,
    options?: OptionsWith<NoInfer<Data> & Json>,
  ): Promise<RunHandle<Output>>;
};

const listQuery = z.strictObject({
  session: identifier.optional(),
  scope: identifier.optional(),
  user: identifier.optional(),
  after: identifier.optional(),
  limit: pageLimit.default(100),
});
export const runsQuery = listQuery.extend({
  status: z.enum(["queued", "running", "paused", "done", "failed", "cancelled"]).optional(),
  ...searchFields,
});
export const interruptsQuery = listQuery.extend(interruptFilter);
export const answersQuery = listQuery.extend(answerFilter);
const sessionsQuery = listQuery.omit({ session: true });
const pruneOptions = z.strictObject({
  olderThanMs: amount,
  scope: identifier.optional(),
  dryRun: z.boolean().optional(),
});
const verifyOptions = z
  .strictObject({
    repair: z.boolean(),
    session: identifier,
    scope: identifier,
    onProgress: z.custom<VerifyOptions["onProgress"]>(
      (value) => typeof value === "function",
      "this must be a function.",
    ),
  })
  .partial();
const namedKind = z.enum(["session", "run"]);
const ownerOptions = z
  .strictObject({ scope: identifier.optional(), user: identifier.optional() })
  .refine(({ scope, user }) => (scope ?? user) !== undefined, "give a scope, a user or both.");
const memoryOptions = z.strictObject({ user: identifier.optional() });
const consolidateOptions = z.strictObject({ agent: identifier.optional() });
const rewindOptions = z.strictObject({ before: identifier });
const forkOptions = z.strictObject({
  at: count,
  input: z.custom<Input>().optional(),
  child: identifier.optional(),
  model: identifier.optional(),
  instructions: z.string().optional(),
  runId: identifier.optional(),
  namespace: z.enum(["scope", "user"]).optional(),
});
const exportOptions = z.strictObject({ keepPersonalData: z.boolean().optional() });
const statsOptions = z
  .strictObject({
    agent: identifier,
    scope: identifier,
    user: identifier,
    session: identifier,
    withinMs: amount,
    periods: between(1, 200),
    limit: count,
    sample: count,
  })
  .partial()
  .refine(({ periods, withinMs }) => !periods || withinMs, "give withinMs too, which periods divides.");
const resumeOptions = z.strictObject({ limits: limitsSchema.optional() });
const eventsOptions = z.strictObject({ after: textual(z.string()).optional(), follow: z.boolean().optional() });
const requestOptions = z.strictObject({ child: identifier.optional() });

/**
 * Validates the options, resolves the models and opens the store. Rejects with `invalid_config` or `missing_key` if it
 * cannot. Close the runtime when you are done with it.
 *
 * @example
 * ```ts
 * import { agent, createRuntime } from "belay-agent";
 *
 * const support = agent({ name: "support", model: "auto" });
 * const runtime = await createRuntime({ agents: [support], store: "sqlite:.belay/belay.db" });
 * const run = await runtime.start(support, "Where is order 7?", { session: "customer-42" });
 * console.log(await run.outcome());
 * await runtime.close();
 * ```
 */
export async function createRuntime(options: RuntimeOptions): Promise<TypedRuntime> {
  return runtimeOn(await wireRuntime(prepareOptions(options)));
}

/** The public methods over wired parts. Each checks its arguments, and passes them to the engine. */
export function runtimeOn({ engine, team, store, memory, secrets, close }: Wired): Runtime {
  const namespaces = new Namespaces({ engine, store });
  const run = (id: string): string => given(identifier, id, "The run id");
  const session = (id: string): string => given(identifier, id, "The session id");
  // The engine knows an output only as JSON. The cast is safe because the agent's schema has checked it.
  const typed = <Output>(handle: Promise<RunHandle<unknown>>) =>
    handle.then(checkedHandle) as Promise<RunHandle<Output>>;
  return {
    async start(agent, input, unchecked = {}) {
      const name = typeof agent === "string" ? agent : agent?.name;
      // Without a schema nothing is awaited, so runs are queued in the order of the calls.
      const { input: schema, data, members } = team().schemasFor(name);
      const messages = schema ? await flowMessages(input, schema) : toMessages(input);
      const options = toRunOptions(unchecked);
      if (data || members.length > 0) options.data = await fittedData(options.data, data, members);
      return typed(namespaces.start(name, messages, options));
    },
    async register(agent, ...tools) {
      const name = typeof agent === "string" ? agent : agent?.name;
      engine.runs.assertHas(name);
      await team().register(name, check(z.array(toolEntrySchema), tools, "register"));
    },
    resume: async (id, options = {}) =>
      typed(engine.runs.resume(run(id), given(resumeOptions, options, "Resume options").limits)),
    async answer(id, unchecked) {
      const answer = toAnswer(unchecked);
      const interrupt = await engine.records.interrupt(given(identifier, id, "The interrupt id"));
      return typed(engine.runs.answer(interrupt, await convertReply(answer, interrupt)));
    },
    cancel: async (id) => typed(engine.runs.cancel(run(id))),
    async fork(id, options) {
      const { at: step, input, child, model, instructions, ...naming } = given(forkOptions, options, "Fork options");
      const messages = input === undefined ? undefined : toMessages(input);
      if (messages && child === undefined) {
        const { agent } = await (await engine.runs.get(run(id))).info();
        const schema = team().schemasFor(agent).input;
        if (schema) await flowMessages(input, schema);
      }
      if (model !== undefined) await team().prepareModel(model);
      return typed(namespaces.fork(run(id), { step, child }, { input: messages, model, instructions }, naming));
    },
    async export(id, options = {}) {
      const { keepPersonalData } = given(exportOptions, options, "Export options");
      const level = keepPersonalData ? "credentials" : "credentials and personal data";
      return redacted(
        await engine.records.recording(run(id), keepPersonalData === true),
        redactor(level, secrets),
        level,
      );
    },
    async import(unchecked) {
      engine.assertOpen();
      const recording = await toRecording(secrets.scrub(unchecked));
      await importRecording(store, recording, Date.now());
      return typed(engine.runs.get(recording.runId));
    },
    async stats(options = {}) {
      const { withinMs = Infinity, ...query } = given(statsOptions, options, "Stats options");
      return engine.records.stats({ ...query, since: Math.max(0, Date.now() - withinMs) });
    },
    get: async (id) => typed(engine.runs.get(run(id))),
    locate: async (kind, name, owner) =>
      namespaces.locate(
        given(namedKind, kind, "The kind"),
        given(identifier, name, "The name"),
        given(ownerOptions, owner, "The owner"),
      ),
    runs: async (query = {}) => engine.records.runs(given(runsQuery, query, "List options")),
    interrupts: async (query = {}) => engine.records.interrupts(given(interruptsQuery, query, "List options")),
    answers: async (query = {}) => (await engine.inbox.closed(given(answersQuery, query, "List options"))).items,
    check: () => engine.records.check(),
    history: async (id) => engine.records.history(session(id)),
    deleteSession: async (id) => engine.records.deleteSession(session(id)),
    sessions: async (query = {}) => engine.records.sessions(given(sessionsQuery, query, "List options")),
    artifact: async (id, artifact) =>
      engine.records.artifact(session(id), given(identifier, artifact, "The artifact id")),
    clearSession: async (id) => engine.records.clearSession(session(id)),
    rewind: async (id, options) =>
      engine.records.rewind(session(id), given(rewindOptions, options, "Rewind options").before),
    pruneSessions: async (options) => engine.records.pruneSessions(given(pruneOptions, options, "Prune options")),
    erase: async (options) => engine.erasure.erase(toErasureTarget(options)),
    verify: async (options = {}) => engine.records.verify(given(verifyOptions, options, "Verify options")),
    memory(scope, options = {}) {
      const { user } = given(memoryOptions, options, "Memory options");
      return scopedMemory(memory, memoryScope(given(identifier.optional(), scope, "The scope"), user), secrets);
    },
    consolidate: async (id, options = {}) =>
      typed(engine.runs.consolidate(session(id), given(consolidateOptions, options, "Options").agent)),
    close,
  };
}

/** The engine's handle, with the options of its methods checked. */
function checkedHandle(handle: RunHandle<unknown>): RunHandle<unknown> {
  return {
    ...handle,
    events: (options) => handle.events(options && given(eventsOptions, options, "Event options")),
    request: async (step, options = {}) => handle.request(step, given(requestOptions, options, "Request options")),
  };
}
