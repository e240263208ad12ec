import type { Schema } from "@agent/capability-tools";
import type {
  Answer,
  Interrupt,
  Limits,
  Memory,
  Message,
  Recording,
  RunCheck,
  RunInfo,
  RunOptions,
  RunStatus,
  SessionInfo,
  Stats,
} from "@agent/contracts";
import { amount, between, check, count, given, identifier, limitsSchema, pageLimit } from "@agent/contracts/options";
import { redactor } from "@agent/infra";
import { importRecording, type RunHandle, redacted, statsOf } from "@agent/orchestration";
import * as z from "zod";
import { type ScopedMemory, scopedMemory } from "./memory/scoped-memory.ts";
import { type ToolEntry, toolEntrySchema } from "./options/agent-options.ts";
import { fitted, toAnswer } from "./options/answer.ts";
import { prepared } from "./options/prepared.ts";
import { type Input, toMessages, toRunOptions } from "./options/run-input.ts";
import type { RuntimeOptions } from "./options/runtime-options.ts";
import { toRecording } from "./recordings/read-recording.ts";
import { type Wired, wireRuntime } from "./wiring/wire-runtime.ts";

/** `limit` is 100 unless given, and at most 10,000. For the next page, give the last item's id as `after`. */
export type ListOptions = { session?: string; scope?: string; limit?: number; after?: string };

/** Agents and a store. A refusal is a rejection with a `code`; how a run turns out is its `Outcome`. */
export type Runtime = {
  /** The run is stored when this resolves. Where only a name or an id is given, you say what its `Output` is. */
  start<Output = string>(
    agent: string | { name: string; output?: Schema<Output> },
    input: Input,
    options?: RunOptions,
  ): Promise<RunHandle<Output>>;
  /** Continues a crashed or failed run under today's code, or follows it if a live process holds it. */
  resume<Output = string>(runId: string, options?: { limits?: Limits }): Promise<RunHandle<Output>>;
  /** Stores the answer and continues its run. The first answer wins, and repeating it is harmless. */
  answer<Output = string>(interruptId: string, answer: Answer): Promise<RunHandle<Output>>;
  /** Stops the model and reads at once, withdraws approvals, and lets a started write finish. */
  cancel<Output = string>(runId: string): Promise<RunHandle<Output>>;
  /**
   * Starts a run in a new session that keeps the steps before `at`, and asks the model again from there. It asks a person
   * before any call that is not a read. `input` replaces the run's own at step 1, and later follows the kept steps.
   */
  fork<Output = string>(
    runId: string,
    options: { at: number; input?: Input; child?: string },
  ): Promise<RunHandle<Output>>;
  /** The run and the conversation before it, as JSON, without credentials or personal data. */
  export(runId: string, options?: { keepPersonalData?: boolean }): Promise<Recording>;
  /** Stores what `export` gave, to be read or forked. It never goes on, and nobody is asked its questions. */
  import<Output = string>(recording: unknown): Promise<RunHandle<Output>>;
  /** Totals over the stored runs, or those of the last `withinMs`. It reads their journals, or the newest `limit`. */
  stats(options?: {
    agent?: string;
    scope?: string;
    session?: string;
    withinMs?: number;
    periods?: number;
    limit?: number;
  }): Promise<Stats>;
  /** Gives an agent more tools, in this process, from its next run on. All or nothing. */
  register(agent: string | { name: string }, ...tools: ToolEntry[]): Promise<void>;
  /** A handle that watches the run and does not drive it. */
  get<Output = string>(runId: string): Promise<RunHandle<Output>>;
  /** Newest first. */
  runs(options?: ListOptions & { status?: RunStatus }): Promise<RunInfo[]>;
  /** The open ones, oldest first. */
  interrupts(options?: ListOptions): Promise<Interrupt[]>;
  /** What this runtime's agents and tools would mean for each queued, running or paused run. It changes nothing. */
  check(): Promise<RunCheck[]>;
  /** Newest first. For the next page, give the last one's `session` as `after`. */
  sessions(options?: Omit<ListOptions, "session">): Promise<SessionInfo[]>;
  /** The whole conversation, without the instructions, however much of it has been compacted. */
  history(session: string): Promise<Message[]>;
  /** The whole of a result that was too long for the model's view. */
  artifact(session: string, id: string): Promise<string | undefined>;
  /** The next run starts afresh, and the journal stays. Resolves to whether there was such a session. Refuses while a run is unfinished. */
  clearSession(session: string): Promise<boolean>;
  /** Resolves to whether there was such a session. Refuses while it has a run going. */
  deleteSession(session: string): Promise<boolean>;
  /** Deletes the sessions that have been still for that long, unless a run or an interrupt is open. Resolves to their ids. */
  pruneSessions(options: { olderThanMs: number; scope?: string; dryRun?: boolean }): Promise<string[]>;
  /** A scope's long-term memory. With no scope, that of the sessions which have none. */
  memory(scope?: string): ScopedMemory;
  /** Starts a run that distils what has been said since the last one into memories, which are its output. */
  consolidate(session: string, options?: { agent?: string }): Promise<RunHandle<Memory[]>>;
  /** Waits for started writes and stops everything else. Unfinished runs can be resumed. */
  close(): Promise<void>;
};

const list = {
  session: identifier.optional(),
  scope: identifier.optional(),
  after: identifier.optional(),
  limit: pageLimit.default(100),
};
const interruptsQuery = z.strictObject(list);
const runsQuery = z.strictObject({
  ...list,
  status: z.enum(["queued", "running", "paused", "done", "failed", "cancelled"]).optional(),
});
const sessionsQuery = interruptsQuery.omit({ session: true });
const pruneOptions = z.strictObject({
  olderThanMs: amount,
  scope: identifier.optional(),
  dryRun: z.boolean().optional(),
});
const consolidateOptions = z.strictObject({ agent: identifier.optional() });
const forkOptions = z.strictObject({ at: count, input: z.custom<Input>().optional(), child: identifier.optional() });
const exportOptions = z.strictObject({ keepPersonalData: z.boolean().optional() });
const statsOptions = z
  .strictObject({
    agent: identifier,
    scope: identifier,
    session: identifier,
    withinMs: amount,
    periods: between(1, 200),
    limit: count,
  })
  .partial()
  .refine(({ periods, withinMs }) => !periods || withinMs, "give withinMs too, which periods divides.");
const resumeOptions = z.strictObject({ limits: limitsSchema.optional() });

/** Validates the options, opens the store and resolves the models. Throws `invalid_config` or `missing_key` if it cannot. */
export async function createRuntime(options: RuntimeOptions): Promise<Runtime> {
  return runtimeOn(await wireRuntime(prepared(options)));
}

export function runtimeOn({ engine, team, store, memory, secrets, close }: Wired): Runtime {
  const run = (id: string): string => given(identifier, id, "The run id");
  const session = (id: string): string => given(identifier, id, "The session id");
  // The journal holds JSON. That it is an `Output` is what the agent's schema checked.
  const typed = <Output>(handle: Promise<RunHandle<unknown>>) => handle as Promise<RunHandle<Output>>;
  return {
    start: async (agent, input, options = {}) =>
      typed(
        engine.runs.start(typeof agent === "string" ? agent : agent?.name, toMessages(input), toRunOptions(options)),
      ),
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
      return typed(engine.runs.answer(interrupt, await fitted(answer, interrupt)));
    },
    cancel: async (id) => typed(engine.runs.cancel(run(id))),
    async fork(id, options) {
      const { at: step, input, child } = given(forkOptions, options, "Fork options");
      return typed(engine.runs.fork(run(id), { step, child }, input === undefined ? undefined : toMessages(input)));
    },
    async export(id, options = {}) {
      const { keepPersonalData } = given(exportOptions, options, "Export options");
      const level = keepPersonalData ? "credentials" : "credentials and personal data";
      return redacted(await engine.records.recording(run(id)), redactor(level, secrets), level);
    },
    async import(unchecked) {
      engine.assertOpen();
      const recording = toRecording(secrets.scrub(unchecked));
      await importRecording(store, recording, Date.now());
      return typed(engine.runs.get(recording.runId));
    },
    async stats(options = {}) {
      engine.assertOpen();
      const { withinMs = Infinity, ...query } = given(statsOptions, options, "Stats options");
      return statsOf(store, { ...query, since: Math.max(0, Date.now() - withinMs) }, Date.now());
    },
    get: async (id) => typed(engine.runs.get(run(id))),
    runs: async (query = {}) => engine.records.runs(given(runsQuery, query, "List options")),
    interrupts: async (query = {}) => engine.records.interrupts(given(interruptsQuery, query, "List options")),
    check: () => engine.records.check(),
    history: async (id) => engine.records.history(session(id)),
    deleteSession: async (id) => engine.records.deleteSession(session(id)),
    sessions: async (query = {}) => engine.records.sessions(given(sessionsQuery, query, "List options")),
    artifact: async (id, artifact) =>
      engine.records.artifact(session(id), given(identifier, artifact, "The artifact id")),
    clearSession: async (id) => engine.records.clearSession(session(id)),
    pruneSessions: async (options) => engine.records.pruneSessions(given(pruneOptions, options, "Prune options")),
    memory: (scope) => scopedMemory(memory, given(identifier.optional(), scope, "The scope") ?? "", secrets),
    consolidate: async (id, options = {}) =>
      typed(engine.runs.consolidate(session(id), given(consolidateOptions, options, "Options").agent)),
    close,
  };
}
