// The one place where tests meet this package's source. It builds an Engine and its AgentPlans on the test kit's fakes,
// as the interface does on the real layers, and gives them the interface's shape: `runtime.start`, `agent`, `flow`.
import { isNamedBy, mapStrings, nodesIn, parseJson, ToolError, textOf, textPart } from "@agent/contracts";
import * as kit from "@agent/test-kit";
import { onTestFinished } from "vitest";
import { checkReplay, Engine, importRecording, policies, readArtifact, redacted, statsOf } from "./index.ts";

export { mortal, scriptedModel, takes, toolOf } from "@agent/test-kit";

// Seeded tests play a small sample by default, so that this package's tests stay quick. CI, which skips nothing, plays all.
const isThorough = process.env.BELAY_REQUIRE_SERVICES === "1";
export const propertyRuns = Number(process.env.BELAY_PROPERTY_RUNS ?? (isThorough ? 40 : 5));
export const scheduleRuns = Number(process.env.BELAY_SCHEDULES ?? (isThorough ? 1_000 : 100));

// What the engines of one test share.

let shared: object | undefined;

function world(clockOptions = {}) {
  if (shared) return shared;
  const random = kit.seededRandom(1);
  shared = { clock: kit.fakeClock(clockOptions), random, ids: kit.seededIds(2), memory: kit.fakeMemory() };
  onTestFinished(() => {
    shared.clock.clear();
    shared = undefined;
  });
  return shared;
}

/** This test's clock. It skips ahead whenever every run is only waiting, unless the first call says otherwise. */
export const clock = (options = {}) => world(options).clock;
export const pass = (ms) => clock().pass(ms);
/** Lets everything happen that can happen without time passing. */
export const settle = () => pass(0);
/** For a tool or a model that takes this long. */
export const taking = (ms) => new Promise((resolve) => clock().after(ms, resolve, { keepsAlive: true }));
export const fakeStore = () => kit.fakeStore(clock());
export const fakeDispatcher = () => kit.fakeDispatcher(clock());

// Agents and flows.

const action = (name, does, more) => kit.toolOf(name, "read", () => {}, { action: does, ...more });
const delegateTool = ({ name, description = name }) =>
  action(name, { type: "delegate", agent: name }, { description, ...kit.takes({ task: "string" }) });
const handoffTool = ({ name }) => action(`transfer_to_${name}`, { type: "handoff", agent: name });

export const boardTools = [
  action(
    "board_write",
    { type: "board", verb: "write" },
    kit.takes({ key: "string", value: "string" }, { version: "number" }),
  ),
  action("board_read", { type: "board", verb: "read" }, kit.takes({ key: "string" })),
  action("board_list", { type: "board", verb: "list" }),
];

export const askPerson = ({ timeoutMs } = {}) =>
  kit.toolOf("ask_person", "read", () => {}, {
    ...kit.takes({ question: "string" }),
    question: ({ question }) => ({ message: question, timeoutMs }),
  });

/** With `search`, it gives the first match, and otherwise the start. */
function artifactTool(store) {
  async function read({ id, search }, { session }) {
    const text = await readArtifact(store, session, id);
    if (text === undefined) throw new ToolError("This conversation has no artifact with that id.");
    const at = search ? text.toLowerCase().indexOf(search.toLowerCase()) : 0;
    return search ? `At ${at}: ${text.slice(Math.max(0, at - 40), at + 40)}` : text.slice(0, 4_000);
  }
  return kit.toolOf("read_artifact", "read", read, kit.takes({ id: "string" }, { search: "string" }));
}

/** An agent's `output`: the JSON that `fits` accepts. */
export const jsonOutput = (fits) => ({
  schema: { type: "object" },
  async read(text) {
    const value = parseJson(text);
    return value !== undefined && fits(value) ? { ok: true, value } : { ok: false, problems: ["it does not fit"] };
  },
});

/** An agent's options, which can also be a tool or be run. Its `run` rejects unless the run is done. */
export function agent(options) {
  async function run(input, runOptions) {
    const outcome = await (await launch(options)).run(input, runOptions);
    if (outcome.status === "done") return outcome;
    throw Object.assign(new Error(outcome.error?.message ?? outcome.status), { code: outcome.error?.code });
  }
  return { ...options, run, asTool: () => ({ ...delegateTool(options), member: options }) };
}

export const flow = ({ run: body, ...options }) => agent({ ...options, body });

/** The first agent sees the conversation, and each of the others is given the output before it. */
export const pipeline = ({ name, agents }) =>
  flow({
    name,
    agents,
    async run(_, ctx) {
      let output = await ctx.forward("1", agents[0]);
      for (const [at, next] of agents.slice(1).entries()) output = await ctx.run(`${at + 2}`, next, output);
      return output;
    },
  });

/** What a flow's function is given. Each method describes a step to the port, and checks nothing. */
function flowContext(port, wire) {
  const reach = (step) => {
    const value = port.step({ effect: "read", timeoutMs: 60_000, input: {}, ...step });
    // It may fail while the function awaits another step, and is then no unhandled rejection.
    value.catch(() => {});
    return value;
  };
  const child = (name, member, task, how) => {
    const target = member.name ?? member;
    const agents = new Map();
    const load = async () => wire(typeof member === "string" ? [] : [member], agents);
    const does = { type: "delegate", agent: target, ...how };
    return reach({ name, input: task === null ? {} : { task }, action: does, signature: [target, task], agents, load });
  };
  const board = (name, verb, input) =>
    reach({ name, signature: [verb, input], input, action: { type: "board", verb } });
  return {
    data: port.data,
    step(name, work, { effect = "write", input = {}, needsApproval } = {}) {
      const tool = kit.toolOf(name, effect, async (_, context) => JSON.stringify(await work(context)) ?? "");
      return reach({ name, signature: ["step", input], input, effect, tool, approval: needsApproval && {} });
    },
    run: (name, member, input, how = {}) => child(name, member, input, how),
    forward: (name, member) => child(name, member, null, { forward: true }),
    round: (name, member, { note = null, ...round }) => child(name, member, note, { forward: true, round }),
    ask: (name, message) => reach({ name, signature: ["ask", message], question: { message } }),
    sleep: (name, ms) => reach({ name, signature: "sleep", input: { ms }, action: { type: "sleep", ms } }),
    board: {
      read: (name, key) => board(name, "read", { key }),
      write: (name, key, value, { version = 0 } = {}) => board(name, "write", { key, value, version }),
    },
  };
}

// Wiring.

const toolsOf = ({ tools = [] }) => (Array.isArray(tools) ? tools.flat() : tools.list());
const membersOf = (options) => [
  ...[options.workers, options.handoffs, options.agents].flatMap((members) => members ?? []),
  ...toolsOf(options).flatMap(({ member }) => member ?? []),
];

/** `model` is a model, a list of them, or a function that names one of the runtime's `models` for each run. */
function modelsOf({ model = [], context }, named) {
  const models = new Map();
  const planOf = (one) => {
    const { provider, id, contextWindow, price, timeoutMs } = one;
    const name = `${provider}/${id}`;
    const key = (models.get(name) ?? one) === one ? name : `${name}#${models.size}`;
    models.set(key, one);
    return { key, provider, id, contextWindow, price, timeoutMs };
  };
  const routed = (run, route = model(run)) => ({ models: [planOf(named(route))], route });
  const choice = typeof model === "function" ? routed : { models: [model].flat().map(planOf) };
  return { models, choice, summarizer: context?.model && planOf(context.model) };
}

function contextOf(given = {}) {
  if (given.plan) return { policy: given, options: { policy: "custom" } };
  const { model: _, policy = "tiered", ...options } = typeof given === "string" ? { policy: given } : given;
  return {
    policy: policies[policy](options),
    compactAtTokens: options.compactAtTokens,
    options: { policy, ...options },
  };
}

/** The parts of an engine that stand for today's code. A replay check needs these and no store. */
function codeOf({ agents, store, middleware = [], models: named, secrets = [], executor, memory = world().memory }) {
  const listed = new Map();
  const artifactReader = artifactTool(store);

  function planOf(options) {
    const { name, instructions = "", settings = {}, limits = {}, workers = [], handoffs = [], memory, body } = options;
    const { output, prompt, approvalTimeoutMs } = options;
    const { models, ...choices } = modelsOf(options, named);
    const team = [...workers.map(delegateTool), ...handoffs.map(handoffTool)];
    const tools = () => [...toolsOf(options), ...team];
    const timed = (tool) => (approvalTimeoutMs ? { approvalTimeoutMs, ...tool } : tool);
    return {
      ...{ name, instructions, settings, limits, output, prompt, approvalTimeoutMs, artifactReader, ...choices },
      context: contextOf(options.context),
      memory: memory && { recall: memory.recall ?? 0, facts: { type: "object" } },
      toolsFor: (access) => tools().filter((tool) => isNamedBy(access?.tools ?? ["*"], tool.name)),
      middleware: [...(options.middleware ?? []), ...middleware],
      flow: body && (async (port) => (await body(port.input, flowContext(port, wire))) ?? null),
      members: membersOf(options).map((member) => member.name),
      team: listed,
      retry: { attempts: 4, baseMs: 500, maxMs: 30_000, ...options.retry },
      // The fake executor is given this with each task, and looks in it for what to run.
      capabilities: { models, output, tools: () => tools().map(timed), unlisted: [artifactReader] },
    };
  }

  function wire(definitions, plans) {
    for (const options of definitions) {
      if (listed.has(options.name) || plans.has(options.name)) continue;
      plans.set(options.name, planOf(options));
      wire(membersOf(options), plans);
    }
  }

  wire(agents, listed);
  const agentFor = (task, options) => options.agent ?? listed.get(task.agent).capabilities;
  const standard = kit.fakeExecutor({ clock: clock(), memory, agentFor });
  return {
    agents: listed,
    executor: typeof executor === "function" ? executor(standard) : (executor ?? standard),
    secrets: kit.fakeSecrets(secrets),
    outputFilter: { clean: (text) => text, stream: (emit) => ({ push: emit, end() {} }) },
    version: "test",
    clock: clock(),
  };
}

/** Takes out email addresses, and nothing else. */
const redactor = {
  redact: (value) => mapStrings(value, (text) => text.replace(/\w{1,30}@example\.com/g, "[email]")),
  hasMarks: (value) => JSON.stringify(value ?? null).includes("[email]"),
};

function toMessages(input) {
  const messages = typeof input === "string" || !input[0].role ? [{ role: "user", content: input }] : input;
  return messages.map(({ role, content }) => ({
    role,
    content: typeof content === "string" ? [textPart(content)] : content,
  }));
}

/** An engine that the caller must close. `executor` replaces the fake one, or is a function that wraps it. */
export function createRuntime({ store = fakeStore(), sweepMs = 5_000, concurrency, ...options }) {
  const { random, ids, memory } = world();
  const { dispatcher = fakeDispatcher(), onInterrupt, observers, logger, role } = options;
  const engine = new Engine({
    ...codeOf({ ...options, store }),
    ...{ store, random, ids, dispatcher, onInterrupt, observers, logger, role },
    concurrency: { sessions: 100, models: 32, tools: 64, providers: {}, ...concurrency },
    sweepMs: sweepMs || undefined,
  });
  const { runs, records } = engine;
  const list = (name) => (query) => records[name]({ limit: 100, ...query });
  return {
    start: (name, input, runOptions = {}) => runs.start(name, toMessages(input), runOptions),
    resume: (id, { limits } = {}) => runs.resume(id, limits),
    answer: async (id, answer) => runs.answer(await records.interrupt(id), answer),
    cancel: (id) => runs.cancel(id),
    get: (id) => runs.get(id),
    fork: (id, { at, input, child }) => runs.fork(id, { step: at, child }, input && toMessages(input)),
    consolidate: (session) => runs.consolidate(session, undefined),
    export: async (id) => redacted(await records.recording(id), redactor, "credentials and personal data"),
    import: (recording) => importRecording(store, recording, clock().now()).then(() => runs.get(recording.runId)),
    stats: ({ withinMs = Infinity, ...query } = {}) =>
      statsOf(store, { ...query, since: Math.max(0, clock().now() - withinMs) }, clock().now()),
    runs: list("runs"),
    interrupts: list("interrupts"),
    sessions: list("sessions"),
    check: () => records.check(),
    history: (session) => records.history(session),
    artifact: (session, id) => records.artifact(session, id),
    clearSession: (session) => records.clearSession(session),
    deleteSession: (session) => records.deleteSession(session),
    pruneSessions: (query) => records.pruneSessions(query),
    memory: (scope = "") => ({
      store: (text, { source } = {}) => memory.store(scope, [{ text, source }]),
      list: () => memory.list(scope, { limit: 100 }),
    }),
    close: () => engine.close(),
  };
}

/** A runtime, closed after the test, whose `start` and `run` are for the first agent. */
export async function launch(agents, { store = fakeStore(), ...options } = {}) {
  const all = [agents].flat();
  const runtime = createRuntime({ agents: all, store, ...options });
  onTestFinished(() => runtime.close());
  const start = (input = "go", runOptions = {}) => runtime.start(all[0].name, input, runOptions);
  const approve = async ({ interrupts }) => (await runtime.answer(interrupts[0].id, { type: "approve" })).outcome();
  const resume = async ({ runId }, more) => (await runtime.resume(runId, more)).outcome();
  return { runtime, store, start, approve, resume, run: async (...args) => (await start(...args)).outcome() };
}

/** As `launch`, for the one agent "a", whose model follows `script`. */
export async function setUp(script, { price, ...agentOptions } = {}, runtimeOptions = {}) {
  const model = kit.scriptedModel(script, { price });
  return { model, ...(await launch({ name: "a", model, retry: { baseMs: 1 }, ...agentOptions }, runtimeOptions)) };
}

/** Exports the run, as a file would hold it, and checks these agents against it. `diff` is the difference as text. */
export async function checked(runtime, { runId }, agents) {
  const recording = JSON.parse(JSON.stringify(await runtime.export(runId)));
  const result = await checkReplay(recording, { ...codeOf({ agents: [agents].flat() }), standIn: "none" }, redactor);
  return result.difference ? { ...result, diff: JSON.stringify(result.difference) } : result;
}

// Scripts.

/** A reply that calls tools. Each is a name, or a name and its `n`. */
export const calling = (...calls) => ({
  calls: calls.map((call) => (typeof call === "string" ? { name: call } : { name: call[0], input: { n: call[1] } })),
});

/** The text of a request's last user message. */
export const taskOf = ({ messages }) => textOf(messages.findLast(({ role }) => role === "user").content);

/** The texts of the results that a request ends with. */
export function resultsOf({ messages }) {
  const last = messages.at(-1);
  return last.role === "tool" ? last.content.map((part) => textOf(part.content)) : [];
}

/** A model that makes the calls that `callsFor` gives for its task, and then answers with their results. */
export function callingOnce(callsFor) {
  return kit.scriptedModel((request) =>
    resultsOf(request).length > 0 ? resultsOf(request).join(" | ") : { calls: callsFor(taskOf(request)) },
  );
}

/** A model that gives its whole task to each of these agents at once. */
export const askingAll = (...names) => callingOnce((task) => names.map((name) => ({ name, input: { task } })));

/** An agent that answers each task with `reply`, or with what that function makes of it. */
export function saying(name, reply, options = {}) {
  const answer = (request, more) => (typeof reply === "function" ? reply(taskOf(request), more) : reply);
  return agent({ name, model: kit.scriptedModel(answer), ...options });
}

/** An agent that calls its one tool and answers with the result. */
export function using(name, tool, inputFor = () => ({}), options = {}) {
  const model = callingOnce((task) => [{ name: tool.name, input: inputFor(task) }]);
  return agent({ name, model, tools: [tool], ...options });
}

/** An agent that gives its task to all of its workers. */
export const bossOf = (workers, options = {}) =>
  agent({ name: "boss", model: askingAll(...workers.map(({ name }) => name)), workers, ...options });

/** An agent that calls a tool at every step, until a limit stops it. */
export function endless(name, options = {}) {
  const tools = [kit.toolOf("look", "read", () => "more")];
  return agent({ name, model: kit.scriptedModel(() => calling("look")), tools, ...options });
}

// Waiting and reading.

export function gate() {
  let open: (value?: unknown) => void;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

export const untilAborted = (signal) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

export async function collect(events) {
  const all = [];
  for await (const event of events) all.push(event);
  return all;
}

/** The data of the run's events of one type, once it has ended or paused. */
export async function eventsOf(run, type) {
  await run.outcome();
  return (await collect(run.events({ follow: false }))).filter((event) => event.type === type).map(({ data }) => data);
}

/** Says yes to whatever the run asks, until it ends. */
export async function toEnd(runtime, run) {
  const answers = { approval: { type: "approve" }, question: { type: "reply", value: "yes" } };
  let outcome = await (await run).outcome();
  while (outcome.status === "paused") {
    const [{ id, kind }] = outcome.interrupts;
    outcome = await (await runtime.answer(id, answers[kind] ?? { type: "not-happened" })).outcome();
  }
  return outcome;
}

export const treeOf = async (runtime, { runId }) => (await runtime.get(runId)).explain();
export const nodesOf = (tree, type) => [...nodesIn(tree)].filter((node) => node.type === type);

/** One line for each message or result, without ids. */
export function transcript(messages) {
  return messages.flatMap(({ role, content }) => {
    if (role === "tool") return content.map((part) => `${part.isError ? "error" : "result"}: ${textOf(part.content)}`);
    const calls = content.filter((part) => part.type === "call").map((call) => `${call.name}${call.arguments}`);
    return [`${role}: ${[textOf(content), ...calls].filter(Boolean).join(" ")}`];
  });
}
