// A process gives each warning once, so these tests use names that no other test does.
import { expect, it, onTestFinished, vi } from "vitest";
import { setUp, toolOf } from "../harness.fixture.ts";
import { agent, createRuntime, flow, loadConfig, reflect } from "../index.ts";
import { launch, saying } from "../team.fixture.ts";
import { crashTest } from "../testing.ts";

const logger = { debug() {}, info() {}, warn() {}, error() {} };
const withContext = (context, more) => saying("idle", "", { context, ...more });
const flowWith = (options) => flow({ name: "still", run: () => "", ...options });

async function warningsOf(definition, options) {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  await launch(definition, options);
  return warn.mock.calls.flat();
}

it.each([
  ['Agent "idle": context.summarize', withContext({ policy: "sliding", summarize: "model" })],
  ['Agent "idle": context.keepRecent', withContext({ policy: { plan() {} }, keepRecent: 0 })],
  ['Agent "idle": context.model', withContext({ summarize: "rules", model: saying("m", "").model })],
  ['Flow "still": limits.repeats', flowWith({ limits: { repeats: 2 } })],
  ['Flow "still": middleware[0]', flowWith({ middleware: [{ beforeTool() {} }] })],
  [
    'Tool "spare": reconcile',
    saying("idle", "", { tools: [toolOf("spare", "idempotent", () => "", { reconcile() {} })] }),
  ],
  ['Tool "spare": settleMs', saying("idle", "", { tools: [toolOf("spare", "write", () => "", { settleMs: 5 })] })],
  ['Agent "idle": "calculater" in visibleTools', saying("idle", "", { visibleTools: ["calculater"] })],
  ['Agent "idle": "calculater" in allowAfterUntrusted', saying("idle", "", { allowAfterUntrusted: ["calculater"] })],
  ['Agent "idle": settings.toolChoice', saying("idle", "", { settings: { toolChoice: "required" } })],
  ['the price of a model of "opnai"', flowWith(), { prices: { "opnai/m": { inputPerMTok: 1, outputPerMTok: 1 } } }],
  ["The runtime: log", flowWith(), { log: { level: "debug" }, logger }],
  ["The runtime: memory.minSimilarity", flowWith(), { memory: { minSimilarity: 0.5 } }],
  ["The runtime: an observer's onToolcall", flowWith(), { observers: [{ onEvent() {}, onToolcall() {} }] }],
  [
    'Agent "idle": context.keepRecent',
    withContext({ keepRecent: 2 }),
    { profile: "test", profiles: { test: { agents: { idle: { context: "everything" } } } } },
  ],
])("warns that %s has no effect", async (option, definition, options) => {
  expect(await warningsOf(definition, options)).toEqual([expect.stringContaining(`${option} has no effect, because`)]);
});

it("warns once of a step's option that has no effect", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const made = flowWith({ run: (_, ctx) => ctx.step("s", () => "", { effect: "read", reconcile() {} }) });
  for (const input of ["one", "two"]) await made.run(input);
  expect(warn.mock.calls.flat()).toEqual([expect.stringContaining('A step of flow "still": reconcile has no effect')]);
});

it("does not warn of options that are used", async () => {
  const agents = [
    withContext({ policy: "sliding", keepRecent: 2, model: saying("m", "").model }, { memory: true }),
    flowWith({ limits: { steps: 5 }, middleware: [{ onOutput() {}, beforeTool() {} }] }),
  ];
  expect(await warningsOf(agents, { logger, observers: [{ onEvent() {} }] })).toEqual([]);
});

const started = async () => (await setUp(["hi"])).start();

it.each([
  [/no option "run"/, () => agent({ name: "a", model: "auto", run() {} })],
  [/no option "model"/, () => createRuntime({ agents: [{ ...flowWith(), model: "auto" }] })],
  [/Did you mean "steps"/, () => createRuntime({ agents: [{ ...flowWith(), limits: { step: 1 } }] })],
  [/no option "agent"/, () => reflect("a", { agent: "b", evaluators: [() => ({})] })],
  [/run: a generator is not supported/, () => flowWith({ async *run() {} })],
  [/onInterrupt: a generator/, () => createRuntime({ agents: [], *onInterrupt() {} })],
  [/onInput must be a function, and not a generator/, () => flowWith({ middleware: [{ async *onInput() {} }] })],
  [/give options, as in { path/, () => loadConfig("belay.yaml")],
  [/no option "file"/, () => loadConfig({ file: "belay.yaml" })],
  [/no option "signal"/, async () => (await started()).events({ signal: AbortSignal.abort() })],
  [/no option "run"/, async () => (await started()).request(1, { run: "r" })],
  [/no field "followUp"/, () => crashTest(() => ({ agent: flowWith(), input: "a", followUp: ["b"], assert() {} }))],
  [/no field "tools"/, () => crashTest(() => ({ agent: flowWith(), input: "a", tools: [], assert() {} }))],
])("refuses what it would have to ignore: %s", async (message, attempt) => {
  await expect((async () => attempt())()).rejects.toThrow(message);
});

it("calls a flow's function on the object that was given", async () => {
  class Greeter {
    name = "greeter";
    #greeting = "Hello";
    run(input) {
      return `${this.#greeting}, ${input}`;
    }
  }
  expect(await flow(new Greeter()).run("Ann")).toMatchObject({ output: "Hello, Ann" });
});

it("refuses a URL as the log's destination, which would be taken for a file", async () => {
  const log = { destination: "udp://localhost:514" };
  await expect(createRuntime({ agents: [], log })).rejects.toThrow(/log.destination.*stderr, stdout or a file/s);
});
