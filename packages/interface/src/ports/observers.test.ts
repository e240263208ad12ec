import { expect, it, vi } from "vitest";
import { calling, collect, gate, setUp, toolOf } from "../harness.fixture.ts";
import { agent } from "../index.ts";
import { askingAll, launch, saying } from "../team.fixture.ts";

const hooks = ["onStepStart", "onModelCall", "onToolCall", "onToolResult", "onStepEnd"];
const observing = (react, names = hooks) =>
  Object.fromEntries(names.map((hook) => [hook, (...args) => react(hook, ...args)]));
const script = () => [calling(["look", 1]), "all done"];
const tools = [toolOf("look", "read", ({ n }) => `saw ${n}`)];

it("tells each hook in order, with where the event belongs", async () => {
  const heard = [];
  const observers = [observing((hook, event, { agent, step }) => heard.push(`${hook} ${event.type} ${agent}${step}`))];
  const { run, runtime } = await setUp(script(), { tools }, { observers });
  await run();
  await runtime.close();
  expect(heard).toEqual([
    "onStepStart model.started a1",
    "onModelCall model.finished a1",
    "onToolCall tool.started a1",
    "onToolResult tool.finished a1",
    "onStepEnd tool.finished a1",
    "onStepStart model.started a2",
    "onModelCall model.finished a2",
    "onStepEnd model.finished a2",
  ]);
});

it("gives onEvent the events that a reader gets, children's too, and the deltas", async () => {
  const heard = [];
  const boss = agent({ name: "boss", model: askingAll("w"), tools: [saying("w", "two words").asTool()] });
  const { start } = await launch(boss, { observers: [{ onEvent: (event) => heard.push(event) }] });
  const run = await start();
  await run.outcome();
  const stored = await collect(run.events());
  await vi.waitFor(() => expect(heard.filter(({ id }) => id)).toEqual(stored));
  expect(
    heard.filter(({ type, parentRunId }) => type === "text.delta" && parentRunId).map(({ data }) => data.text),
  ).toEqual(["two ", "words"]);
});

it("is not affected by one that throws, rejects, hangs or changes what it is given", async () => {
  const [held, warn, onToolCall] = [gate(), vi.fn(), vi.fn()];
  const all = [...hooks, "onEvent"];
  const observers = [
    observing(() => {
      throw new Error("broken");
    }, all),
    observing(() => Promise.reject(new Error("broken")), all),
    observing(() => held.opened, all),
    { onToolCall: ({ data }) => Object.assign(data.input, { n: 666 }) },
    { onToolCall },
  ];
  const logger = { debug() {}, info() {}, warn, error: warn };
  const { run, model } = await setUp(script(), { tools }, { observers, logger });
  expect(await run()).toMatchObject({ status: "done", output: "all done" });
  await vi.waitFor(() => expect(onToolCall.mock.calls[0][0].data.input).toEqual({ n: 1 }));
  expect(JSON.stringify(model.requests)).toContain("saw 1");
  expect(warn).toHaveBeenCalledWith(expect.objectContaining({ error: "broken" }), "an observer failed");
  held.open();
});

it("refuses an observer with no hook", async () => {
  await expect(setUp([], {}, { observers: [{ onTool() {} }] })).rejects.toThrow(
    "give an object with one of onStepStart",
  );
});
