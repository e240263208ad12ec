// An Engine on fakes, with the methods of the interface's runtime.
import { mapStrings, textPart } from "@agent/contracts";
import * as kit from "@agent/test-kit";
import { onTestFinished } from "vitest";
import { checkReplay, Engine, importRecording, redacted } from "../index.ts";
import { codeOf } from "./wiring.fixture.ts";
import { clock, fakeDispatcher, fakeStore, world } from "./world.fixture.ts";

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
    eraseMemories: options.eraseMemories,
  });
  const { runs, records } = engine;
  const list = (name) => (query) => records[name]({ limit: 100, ...query });
  return {
    start: (name, input, runOptions = {}) => runs.start(name, toMessages(input), runOptions),
    resume: (id, { limits } = {}) => runs.resume(id, limits),
    answer: async (id, answer) => runs.answer(await records.interrupt(id), answer),
    cancel: (id) => runs.cancel(id),
    get: (id) => runs.get(id),
    fork: (id, { at, input, child, runId, ...changes }) =>
      runs.fork(id, { step: at, child }, { ...changes, input: input && toMessages(input) }, runId),
    consolidate: (session) => runs.consolidate(session, undefined),
    export: async (id) => redacted(await records.recording(id), redactor, "credentials and personal data"),
    import: (recording) => importRecording(store, recording, clock().now()).then(() => runs.get(recording.runId)),
    stats: ({ withinMs = Infinity, ...query } = {}) =>
      records.stats({ ...query, since: Math.max(0, clock().now() - withinMs) }),
    verify: (verifyOptions = {}) => records.verify(verifyOptions),
    lists: records.lists,
    inbox: engine.inbox,
    sessionReader: engine.sessionReader,
    runs: list("runs"),
    interrupts: list("interrupts"),
    sessions: list("sessions"),
    check: () => records.check(),
    history: (session) => records.history(session),
    historyPage: (session, bounds) => records.historyPage(session, bounds),
    artifact: (session, id) => records.artifact(session, id),
    clearSession: (session) => records.clearSession(session),
    rewind: (session, { before }) => records.rewind(session, before),
    deleteSession: (session) => records.deleteSession(session),
    pruneSessions: (query) => records.pruneSessions(query),
    erase: (target) => engine.erasure.erase(target),
    updateNote: (key, change) => engine.notes.update(key, change),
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
