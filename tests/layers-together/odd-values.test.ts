import { types } from "node:util";
import { afterEach, beforeEach, expect, it, onTestFinished } from "vitest";
import { collect, toolOf } from "../../packages/interface/src/harness.fixture.ts";
import { createRuntime, flow, z } from "../../packages/interface/src/index.ts";
import { launch, saying, using } from "../../packages/interface/src/team.fixture.ts";
import { oddValues } from "./odd-values.fixture.ts";

const retry = { attempts: 1 };
const limits = { corrections: 1 };
const inFlow = (run, options) => ({ agents: [flow({ name: "a", run, retry, ...options })] });
const withTool = (tool, options) => ({ agents: [using("a", tool, undefined, { retry, limits, ...options })] });
const withAgent = (options) =>
  withTool(
    toolOf("t", "read", () => "fine"),
    options,
  );
const withModel = (generate, more) => withAgent({ model: { provider: "own", id: "m", generate, ...more } });
const withWrite = (write, options, more) => withTool(toolOf("t", "write", write, more), options);
const hi = [{ type: "text", text: "hi" }];
/** Has `change` make what it likes of the standard result of each task of this kind or action. */
const withExecutor = (write, which, change) => ({
  ...withWrite(write),
  executor: (standard) => ({
    async execute(task, options) {
      const result = await standard.execute(task, options);
      return [task.kind, task.action].includes(which) ? change(result, options) : result;
    },
  }),
});
const withOutput = (write, which, change) =>
  withExecutor(write, which, (result) => ({ ...result, output: { ...result.output, ...change() } }));
const each = (names, make) => Object.fromEntries(names.flatMap((name) => Object.entries(make(name))));

/** Every place that runs users' code. `odd` throws or returns the value, and `write` counts as a change to the world. */
const places = {
  "a flow": (odd) => inFlow(odd),
  "a flow after a write": (odd, write) => inFlow((_, ctx) => ctx.step("s", write).then(odd)),
  "a child flow": (odd) => inFlow((_, ctx) => ctx.run("c", flow({ name: "b", run: odd }), "go")),
  "a step's input": (odd) => inFlow((_, ctx) => ctx.step("s", () => 1, { input: odd() })),
  "a child's input": (odd) => inFlow((_, ctx) => ctx.run("c", saying("b", "hi"), odd())),
  "a flow's onOutput": (odd) =>
    inFlow(() => 1, { middleware: [{ onOutput: () => ({ type: "replace", value: odd() }) }] }),
  ...each(["read", "idempotent", "write"], (effect) => {
    const work = (odd, write) => () => {
      if (effect !== "read") write();
      return odd();
    };
    return {
      [`a step (${effect})`]: (odd, write) => inFlow((_, ctx) => ctx.step("s", work(odd, write), { effect })),
      [`a tool (${effect})`]: (odd, write) => withTool(toolOf("t", effect, work(odd, write))),
    };
  }),
  ...each(["onInput", "beforeModel", "afterModel", "beforeTool", "afterTool", "onOutput"], (hook) => ({
    [hook]: (odd, write) => withWrite(write, { middleware: [{ [hook]: odd }] }),
    [`${hook}'s replacement`]: (odd, write) =>
      withWrite(write, { middleware: [{ [hook]: () => ({ type: "replace", value: odd() }) }] }),
  })),
  "a stream filter": (odd) => withAgent({ middleware: [{ afterModel() {}, stream: odd }] }),
  "a stream filter's push": (odd) =>
    withAgent({ middleware: [{ afterModel() {}, stream: () => ({ push: odd, end: odd }) }] }),
  instructions: (odd) => withAgent({ instructions: odd }),
  "a model function": (odd) => withAgent({ model: odd }),
  "a prompt builder": (odd) => withAgent({ prompt: odd }),
  "a built request": (odd) =>
    withAgent({ prompt: ({ request }) => ({ ...request, settings: { extraParams: odd() } }) }),
  "a context policy": (odd) => withAgent({ context: { policy: { name: "own", plan: odd } } }),
  "a permission rule": (odd) => withAgent({ permissions: { deny: ["t"], when: odd } }),
  "an approval rule": (odd, write) => withWrite(write, {}, { needsApproval: odd }),
  "a tool's key": (odd, write) => withWrite(write, {}, { key: odd }),
  "a tool's schema": (odd, write) => withWrite(write, {}, { input: z.object({}).transform(odd) }),
  "a tool's validate": (odd, write) => withTool({ ...toolOf("t", "write", write), validate: odd }),
  "a tool's question": (odd) => withTool({ ...toolOf("t", "read", () => ""), question: odd }),
  "an output schema": (odd) => ({ agents: [saying("a", "{}", { limits, output: z.object({}).transform(odd) })] }),
  "a parser": (odd) => withAgent({ parser: { parse: odd } }),
  reconcile: (odd, write) => ({
    ...withExecutor(write, "execute", () => undefined),
    ...withWrite(write, {}, { reconcile: odd }),
  }),
  "a Model": (odd) => withModel(odd),
  "a Model's load": (odd) => withModel(() => ({ content: hi }), { load: odd }),
  "a Model's part": (odd) => withModel(() => ({ content: [{ ...hi[0], vendor: odd() }] })),
  "a Model's version": (odd) => withModel(() => ({ content: hi, modelVersion: odd() })),
  "a Model's usage": (odd) =>
    withModel(() => ({ content: hi, usage: { inputTokens: 1, outputTokens: 1, cachedInputTokens: odd() } })),
  "a Model's delta": (odd) =>
    withModel((_, { onDelta }) => {
      onDelta({ type: "text", text: odd() });
      return { content: hi };
    }),
  ...each(["model", "prepare", "execute"], (which) => ({
    [`an Executor (${which})`]: (odd, write) => withExecutor(write, which, odd),
    [`an Executor's error (${which})`]: (odd, write) =>
      withExecutor(write, which, (result) => ({
        ...result,
        status: "failure",
        error: { message: "No.", code: odd() },
      })),
    [`an Executor's output (${which})`]: (odd, write) =>
      withOutput(write, which, () => (which === "prepare" ? { input: odd() } : { content: [odd()] })),
  })),
  "an Executor's late result": (odd, write) =>
    withExecutor(write, "execute", (result, { onLate }) => {
      onLate(odd());
      return result;
    }),
  "an observer": (odd, write) => ({ ...withWrite(write), observers: [{ onEvent: odd }] }),
  onInterrupt: (odd, write) => ({ ...withWrite(write, {}, { needsApproval: true }), onInterrupt: odd }),
  "a logger": (odd, write) => ({ ...withWrite(write), logger: { debug: odd, info: odd, warn: odd, error: odd } }),
};

/** Places whose failure must not touch the run at all. */
const bystanders = { "an observer": "done", onInterrupt: "paused", "a logger": "done" };

/** What the language says when Belay's own code trips over a value. */
const slip =
  /Cannot read properties of (undefined|null)|Cannot destructure|is not iterable|call stack|\[object Object\]/;

const unhandled = [];
const note = (reason) => unhandled.push(reason);
beforeEach(() => void process.on("unhandledRejection", note));
afterEach(() => void process.off("unhandledRejection", note));

/** These places put the value inside something else, so a promise there is never the result of the user's function. */
const wrapsValue = /'s (input|onOutput|replacement|part|version|usage|delta|error|output|late)|built/;

/** One runtime for a place, which goes on serving whatever its earlier runs met. */
async function trying(place) {
  let [current, writes] = [undefined, 0];
  const odd = () => {
    const value = current.make();
    if (types.isPromise(value) && (current.how === "throws" || wrapsValue.test(place))) value.catch(() => {});
    if (current.how === "throws") throw value;
    return value;
  };
  const options = places[place](odd, () => ++writes);
  const runtime = await createRuntime({ ...options, sweepMs: false });
  onTestFinished(() => runtime.close());

  /** Runs once, and lists what went wrong. */
  async function faultsOf(how, name) {
    [current, writes] = [{ how, make: oddValues[name] }, 0];
    const run = await runtime.start("a", "go");
    const events = await collect(run.events());
    const { status, error, actions } = await run.outcome();
    const messages = events.map(({ data }) => data.error?.message ?? (data.isError ? data.output : ""));
    // A ToolError is the code's own word that it changed nothing.
    const isOwed = writes > 0 && !(how === "throws" && name.includes("ToolError"));
    await new Promise(setImmediate);
    return [
      unhandled.splice(0).length > 0 && "left a rejection unhandled",
      status !== (bystanders[place] ?? status) && `ended as ${status}`,
      error && !(typeof error.code === "string" && error.message.length > 0) && "has no code or message",
      error?.code === "executor_failed" && !options.executor && `blamed the executor: ${error.message}`,
      [error?.message, ...messages].find((message) => slip.test(message)),
      writes > 1 && "wrote twice",
      isOwed && !actions.some(({ status }) => status === "done" || status === "unknown") && "hid a write",
    ].flatMap((fault) => (fault ? `${how} ${name}: ${fault.slice(0, 200)}` : []));
  }
  return { runtime, faultsOf };
}

/**
 * The whole table takes long, so each place gets the worst few values and an eighth of the rest, in rotation.
 * `BELAY_ODD_VALUES=all` tries every pair.
 */
function valuesFor(place) {
  const names = Object.keys(oddValues);
  const turn = Object.keys(places).indexOf(place);
  if (process.env.BELAY_ODD_VALUES === "all") return names;
  return names.filter((name, at) => /empty toJSON|rejected/.test(name) || (at + turn) % 8 === 0);
}

it.each(Object.keys(places))("confines whatever %s throws or returns to its own call or run", async (place) => {
  const { runtime, faultsOf } = await trying(place);
  const faults = [];
  for (const name of valuesFor(place))
    faults.push(...(await faultsOf("throws", name)), ...(await faultsOf("returns", name)));
  expect(faults).toEqual([]);
  expect(JSON.stringify(await runtime.stats())).toContain(`"runs":${valuesFor(place).length * 2}`);
});

it("cuts a huge message short, and says which flow threw", async () => {
  const { run } = await launch(flow({ name: "a", run: () => Promise.reject(new Error("x".repeat(30_000_000))) }));
  const { code, message } = (await run()).error;
  expect([code, message.slice(0, 19), message.length < 1_001_000]).toEqual(["flow_threw", 'Flow "a" threw: xxx', true]);
});
