import type {
  AgentInfo,
  Interrupt,
  InterruptInfo,
  Logger,
  Message,
  Page,
  Recording,
  RunInfo,
  Secrets,
  Store,
} from "@agent/contracts";
import { given, identifier } from "@agent/contracts/options";
import { isFlow } from "./options/agent-options.ts";
import { prepareOptions } from "./options/prepare-options.ts";
import type { RuntimeOptions } from "./options/runtime-options.ts";
import type { SearchOptions } from "./options/search-options.ts";
import { answersQuery, interruptsQuery, type ListOptions, type Runtime, runsQuery, runtimeOn } from "./runtime.ts";
import { countByScope } from "./wiring/count-by-scope.ts";
import { type Wired, wireRuntime } from "./wiring/wire-runtime.ts";

/** With `sparesRuns`, a text is not looked for in runs. That is for a caller who may not read them. */
type Sparing = { sparesRuns?: boolean };

/** A runtime, with the extra methods that the CLI and the server need. */
export type Hosted = {
  runtime: Runtime;
  /** The validated options that the runtime now uses. */
  options(): RuntimeOptions;
  /** New runs get the agents and guards of these options. */
  reload(options: RuntimeOptions): Promise<void>;
  /** A run's recording, with nothing redacted. */
  recording(runId: string): Promise<Recording>;
  /** An interrupt, whether it is open or closed. */
  interrupt(id: string): Promise<Interrupt>;
  /**
   * Whether this exists, and is in `scope` if one is given. Ask this before reading it for a caller: the read of a
   * damaged one fails, with a message that only its own scope may see.
   */
  has(what: "run" | "interrupt" | "session", id: string, scope: string | undefined): Promise<boolean>;
  /** Whose session it is: the scope and the user of its first run. Undefined if there is no such session. */
  owner(session: string): Promise<{ scope?: string; user?: string } | undefined>;
  /** A page of runs that is small enough to send. It can be short, or even empty, and still have a next one. */
  runPage(query: ListOptions & SearchOptions & { agent?: string }): Promise<Page<RunInfo>>;
  interruptPage(query: Parameters<Runtime["interrupts"]>[0] & Sparing): Promise<Page<Interrupt>>;
  answerPage(query: Parameters<Runtime["answers"]>[0] & Sparing): Promise<Page<InterruptInfo>>;
  /** All about one interrupt, and news of changes to any. Ask `has` before `detail`, which checks no id. */
  inbox: Pick<Wired["engine"]["inbox"], "detail" | "watch">;
  /**
   * Lists runs without their outputs, so that a long list is small. With `isStrict`, a damaged run is an error and is
   * not left out.
   */
  briefRuns(query: ListOptions & SearchOptions, options?: { isStrict?: boolean }): Promise<RunInfo[]>;
  /**
   * As many of the newest messages as are small enough to send, of all or of the first `before`. `first` is how many
   * come before them.
   */
  history(session: string, before?: number): Promise<{ messages: Message[]; first: number }>;
  /** Reads the events of all of a session's runs together. Ask `has` first, which checks the session's id. */
  sessionReader: Wired["engine"]["sessionReader"];
  /** The messages that a session's next run would start from. */
  conversation(session: string): Promise<readonly Message[]>;
  /** The ids of the runs that have been rewound since the session was last cleared. */
  rewoundRuns(session: string): Promise<readonly string[]>;
  /** Atomically changes a small JSON value that every process on the store shares. `change` may be called again. */
  updateNote<T>(key: string, change: (value: T | undefined) => T | undefined): Promise<void>;
  /** Every agent and flow, members included. */
  agents(): AgentInfo[];
  toolNames(): string[];
  /** Whether the tool is `visible` in this agent. With no agent, whether it is in every agent that has it. */
  isVisible(tool: string, agent?: string): boolean;
  count: Store["count"];
  countByScope: NonNullable<Store["countByScope"]>;
  /** The slots for drivers, model calls and tool calls, which scopes share. */
  slots: Wired["engine"]["slots"];
  /** Rejects while the store cannot be written to. */
  checkWrites(): Promise<void>;
  /** Stops taking up due sessions, and resolves once no run is going in this process. */
  drain(): Promise<void>;
  secrets: Secrets;
  logger?: Logger;
};

/** The most characters in a page, beyond its last item, and the most rows that a search for one agent's runs reads. */
const pageBounds = { longest: 32_000_000, mostSearched: 1_000 };
/** A search of answers can go further, unless it is by user or agent: it then reads each answer's run too. */
const answerBounds = { ...pageBounds, mostSearched: 10_000 };

export async function hostRuntime(first: RuntimeOptions): Promise<Hosted> {
  let options = prepareOptions(first);
  const wired = await wireRuntime(options);
  const { engine, store, secrets, logger } = wired;
  const { lists } = engine.records;
  const toolsOf = (name: string): Readonly<AgentInfo["tools"]> => wired.team().agents.get(name)?.tools.list() ?? [];
  return {
    runtime: runtimeOn(wired),
    options: () => options,
    async reload(unchecked) {
      const next = prepareOptions(unchecked);
      await wired.reload(next);
      options = next;
    },
    recording: (id) => engine.records.recording(given(identifier, id, "The run id")),
    interrupt: (id) => engine.records.interrupt(given(identifier, id, "The interrupt id")),
    has: async (what, id, scope) => engine.records.has(what, given(identifier, id, `The ${what} id`), scope),
    owner: async (session) => engine.records.owner(given(identifier, session, "The session id")),
    runPage: async ({ agent, ...query }) =>
      lists.runs({ ...given(runsQuery, query, "List options"), agent }, pageBounds),
    interruptPage: async ({ sparesRuns, ...query }) =>
      lists.interrupts({ ...given(interruptsQuery, query, "List options"), sparesRuns }, pageBounds),
    async answerPage({ sparesRuns, ...query }) {
      const bounds = (query.user ?? query.agent) === undefined ? answerBounds : pageBounds;
      return engine.inbox.closed({ ...given(answersQuery, query, "List options"), sparesRuns }, bounds);
    },
    inbox: engine.inbox,
    async briefRuns(query, options) {
      const { limit, ...filter } = given(runsQuery, query, "List options");
      const runs: RunInfo[] = [];
      for await (const run of lists.eachRun({ ...filter, expected: limit }, options))
        if (runs.push(run.status === "done" ? { ...run, output: null } : run) === limit) break;
      return runs;
    },
    history: (session, before) =>
      engine.records.historyPage(given(identifier, session, "The session id"), { before, longest: pageBounds.longest }),
    conversation: (session) => engine.records.conversation(given(identifier, session, "The session id")),
    sessionReader: engine.sessionReader,
    rewoundRuns: (session) => engine.records.rewoundRuns(given(identifier, session, "The session id")),
    updateNote: (key, change) => engine.notes.update(key, change),
    agents: () =>
      options.agents.map((one) => ({
        name: one.name,
        description: one.description,
        kind: isFlow(one) ? "flow" : "agent",
        tools: toolsOf(one.name).map(({ name, description, effect }) => ({ name, description, effect })),
      })),
    toolNames: () => options.agents.flatMap((one) => toolsOf(one.name).map(({ name }) => name)),
    isVisible(name, agent) {
      const { agents } = wired.team();
      const holders = agent === undefined ? [...agents.values()] : [agents.get(agent)];
      const verdicts = holders.flatMap((one) => (one?.tools.mayHave(name) ? one.shows(name) : []));
      return verdicts.length > 0 && !verdicts.includes(false);
    },
    count: (what) => store.count(what),
    countByScope: () => countByScope(store),
    slots: engine.slots,
    checkWrites: wired.checkWrites,
    drain: () => engine.drain(),
    secrets,
    logger,
  };
}
