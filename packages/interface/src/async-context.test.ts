// These use the whole runtime, and are here so that CI runs them on each version of Node.
import { AsyncLocalStorage } from "node:async_hooks";
import { EventEmitter, once } from "node:events";
import { textOf } from "@agent/contracts";
import { memoryStore } from "@agent/infra";
import { afterEach, expect, it, onTestFinished } from "vitest";
import { agent, createRuntime, flow, tool } from "./index.ts";
import { scriptedModel } from "./testing.ts";

const storage = new AsyncLocalStorage();
afterEach(() => storage.disable());

const users = ["ann", "bob", "cy"];

/** An agent whose every function notes the store that it sees. Each run's input and `data` name its user. */
function watched({ needsApproval = false, failures = 0 } = {}) {
  const seen = [];
  const see = (where, user, value) => {
    seen.push({ where, user, store: storage.getStore() });
    return value;
  };
  const hook = (name) => [name, (_, { data }) => see(name, data)];
  const act = tool({
    name: "act",
    description: "Acts.",
    effect: "idempotent",
    needsApproval: (_, { data }) => see("needsApproval", data, needsApproval),
    execute: (_, { data }) => see("execute", data, "Acted."),
  });
  const model = scriptedModel(({ messages }) => {
    see("model", textOf(messages.findLast(({ role }) => role === "user").content));
    if (failures-- > 0) return new Error("Down.");
    return messages.at(-1).role === "tool" ? "Done." : { calls: [{ name: "act" }] };
  });
  const worker = agent({
    name: "worker",
    model,
    tools: [act],
    instructions: ({ data }) => see("instructions", data, "Act."),
    prompt: ({ request, data }) => see("prompt", data, request),
    middleware: [Object.fromEntries(["onInput", "beforeModel", "afterModel", "beforeTool", "afterTool"].map(hook))],
  });
  const outer = flow({
    name: "outer",
    async run(user, ctx) {
      await ctx.step("first", () => see("step", user, 1));
      await ctx.sleep("nap", 1);
      return ctx.run("child", worker, see("flow", user, user));
    },
  });
  return { seen, agents: [worker, outer] };
}

async function open(options) {
  const runtime = await storage.run("creator", () => createRuntime(options));
  onTestFinished(() => runtime.close());
  const start = (name, user, more) => storage.run(user, () => runtime.start(name, user, { data: user, ...more }));
  return { runtime, start };
}

const storesIn = (seen) => [...new Set(seen.map(({ store }) => store))];

it.each([
  ["in one session", "worker", {}, { session: "s" }],
  ["for a driver's slot", "worker", { sessions: 1 }, {}],
  ["for a model's or a tool's slot", "worker", { models: 1, tools: 1 }, {}],
  ["in one session, as flows with children", "outer", {}, { session: "s" }],
])("gives runs that wait %s their own caller's context", async (_, name, concurrency, options) => {
  const { seen, agents } = watched();
  const observed = [];
  const onEvent = (_event, { traceId }) => void observed.push([traceId, storage.getStore()]);
  const { runtime, start } = await open({ agents, concurrency, observers: [{ onEvent }] });
  const runs = await Promise.all(users.map((user) => start(name, user, options)));
  for (const run of runs) expect((await run.outcome()).output).toBe("Done.");
  const traces = await Promise.all(runs.map(async (run) => (await run.info()).traceId));
  await runtime.close();

  expect(seen.filter(({ user, store }) => user !== store)).toEqual([]);
  expect(new Set(seen.map(({ where }) => where)).size).toBe(name === "outer" ? 12 : 10);
  expect(new Set(observed.map(([trace, store]) => `${users[traces.indexOf(trace)]} ${store}`))).toEqual(
    new Set(["ann ann", "bob bob", "cy cy"]),
  );
});

it("gives a run that was started with no store none, behind another caller's", async () => {
  const { seen, agents } = watched();
  const { runtime, start } = await open({ agents });
  void start("worker", "ann", { session: "s" });
  await (await runtime.start("worker", "bob", { session: "s", data: "bob" })).outcome();
  expect(storesIn(seen.filter(({ user }) => user === "bob"))).toEqual([undefined]);
});

it("gives none after an answer or a resumption, and to a check", async () => {
  const { seen, agents } = watched({ needsApproval: true, failures: 1 });
  const { runtime, start } = await open({ agents });
  const run = await start("worker", "ann");
  expect([(await run.outcome()).status, storesIn(seen.splice(0))]).toEqual(["failed", ["ann"]]);
  await storage.run("operator", async () => {
    const { interrupts } = await (await runtime.resume(run.id)).outcome();
    await runtime.check();
    const answered = await runtime.answer(interrupts[0].id, { type: "approve", input: {} });
    expect((await answered.outcome()).output).toBe("Done.");
  });
  expect(storesIn(seen)).toEqual([undefined]);
});

it("gives none to a run that the sweep finds", async () => {
  const [{ seen, agents }, store, news] = [watched(), memoryStore(), new EventEmitter()];
  const front = await open({ agents, store, worker: false });
  await front.start("worker", "ann");
  await open({ agents, store, sweepMs: 1, observers: [{ onEvent: ({ type }) => void news.emit(type) }] });
  await once(news, "run.finished");
  expect(storesIn(seen)).toEqual([undefined]);
});

it("opens a tool source with none, and calls onInterrupt with its run's", async () => {
  const [{ agents }, news] = [watched({ needsApproval: true }), new EventEmitter()];
  const { runtime, start } = await open({ agents, onInterrupt: () => news.emit("asked", storage.getStore()) });
  const opened = [];
  const source = { open: async () => opened.push(storage.getStore()) && { list: () => [], close() {} } };
  await storage.run("ann", () => runtime.register("worker", source));
  const [asked] = await Promise.all([once(news, "asked"), start("worker", "bob")]);
  expect([opened, asked]).toEqual([[undefined], ["bob"]]);
});
