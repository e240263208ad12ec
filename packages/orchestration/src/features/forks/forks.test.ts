import { expect, it, vi } from "vitest";
import {
  agent,
  askingAll,
  calling,
  checked,
  flow,
  launch,
  nodesOf,
  saying,
  scriptedModel,
  toEnd,
  toolOf,
  transcript,
  treeOf,
  using,
} from "../../harness.fixture.ts";

/** A finished run of three steps: a read, a write and the answer. */
async function original(effect = "write") {
  const pay = vi.fn(() => "paid");
  const model = scriptedModel(
    ({ messages }) => [calling("look"), calling("pay")][messages.filter(({ role }) => role === "tool").length] ?? "bye",
  );
  const shop = agent({ name: "a", model, tools: [toolOf("look", "read", () => "seen"), toolOf("pay", effect, pay)] });
  const { runtime, run } = await launch(shop);
  const source = await run("go", { scope: "acme", data: { tier: 1 } });
  const fork = async (options) => (await runtime.fork(source.runId, options)).outcome();
  return { runtime, shop, model, pay, source, fork };
}

it.each([1, 2, 3])("asks the model at step %i what it was asked then, in a session of its own", async (at) => {
  const { runtime, shop, model, source, fork } = await original();
  const before = await runtime.history(source.session);
  const outcome = await fork({ at });
  expect(model.requests[3]).toEqual(model.requests[at - 1]);
  expect(await runtime.history(source.session)).toEqual(before);
  expect(outcome.session).not.toBe(source.session);
  expect(await (await runtime.get(outcome.runId)).info()).toMatchObject({ scope: "acme", title: "go" });
  const tree = await treeOf(runtime, outcome);
  expect([tree.forkedFrom, nodesOf(tree, "step")[0].step]).toEqual([{ runId: source.runId, step: at }, at]);
  expect(await checked(runtime, outcome, shop)).not.toHaveProperty("diff");
});

it.each(["write", "idempotent"])("asks before a call that is %s, though it never needed approval", async (effect) => {
  const { runtime, pay, fork } = await original(effect);
  const paused = await fork({ at: 1 });
  expect(paused.interrupts).toMatchObject([{ tool: "pay", message: expect.stringContaining("This is a fork") }]);
  expect(pay).toHaveBeenCalledTimes(1);
  expect(await toEnd(runtime, runtime.get(paused.runId))).toMatchObject({ output: "bye" });
  const [first, second] = pay.mock.calls.map(([, { idempotencyKey }]) => idempotencyKey);
  expect(second).not.toBe(first);
});

it("takes another input in place of the first, or after the kept steps", async () => {
  const { model, fork } = await original();
  await fork({ at: 3, input: "and?" });
  expect(transcript(model.requests.at(-1).messages).slice(-2)).toEqual(["result: paid", "user: and?"]);
  await fork({ at: 1, input: "other" });
  expect(transcript(model.requests.at(-2).messages)).toEqual(["user: other"]);
});

it("outlives the run that it came from, and can be forked in turn", async () => {
  const { runtime, source, fork } = await original();
  const { runId } = await fork({ at: 3 });
  await expect(fork({ at: 4 })).rejects.toThrow("its last is 3");
  await runtime.deleteSession(source.session);
  expect(await (await runtime.fork(runId, { at: 3 })).outcome()).toMatchObject({ output: "bye" });
  await expect(runtime.fork(runId, { at: 2 })).rejects.toThrow(`forked from ${source.runId} at step 3`);
});

it("keeps a flow's earlier steps, and asks before its later writes and its children's", async () => {
  const done = [];
  const work = (name) => () => done.push(name);
  const child = using("w", toolOf("pay", "write", work("pay")));
  const steps = async (input, ctx) => [
    input,
    await ctx.step("a", work("a")),
    await ctx.step("b", work("b")),
    await ctx.run("c", child, "go"),
  ];
  const { runtime, run } = await launch(flow({ name: "f", run: steps }));
  const { runId } = await run("in");
  const outcome = await toEnd(runtime, runtime.fork(runId, { at: 2 }));
  expect([outcome.output, done]).toEqual([
    ["in", 1, 4, "5"],
    ["a", "b", "pay", "b", "pay"],
  ]);
  expect(nodesOf(await treeOf(runtime, outcome), "interrupt").map(({ interrupt }) => interrupt.tool)).toEqual([
    "b",
    "pay",
  ]);
  await expect(runtime.fork(runId, { at: 2, input: "x" })).rejects.toThrow("fork at step 1");
});

it("forks a child by itself", async () => {
  const worker = saying("w", (task) => `did ${task}`);
  const { runtime, run } = await launch(agent({ name: "boss", model: askingAll("w"), tools: [worker.asTool()] }));
  const source = await run("dig");
  const child = nodesOf(await treeOf(runtime, source), "run")[1].runId;
  expect(await (await runtime.fork(source.runId, { at: 1, child })).outcome()).toMatchObject({ output: "did dig" });
  expect(worker.model.requests[1]).toEqual(worker.model.requests[0]);
});

/** Another runtime, which has the run only from its export. */
async function importedRun(root, input) {
  const [source, { runtime }] = [await launch(root), await launch(root)];
  const { runId } = await source.run(input);
  await runtime.import(JSON.parse(JSON.stringify(await source.runtime.export(runId))));
  return (at) => runtime.fork(runId, { at });
}

it("goes on from an imported flow's steps, unless one of them was redacted", async () => {
  const work = vi.fn(() => 1);
  const steps = async (input, ctx) => [
    await ctx.step("a", work, { effect: "read", input: "plain" }),
    await ctx.step("b", work, { effect: "read", input }),
    await ctx.step("c", work, { effect: "read" }),
  ];
  const fork = await importedRun(flow({ name: "f", run: steps }), "buyer@example.com");
  expect(await (await fork(2)).outcome()).toMatchObject({ status: "done", output: [1, 1, 1] });
  expect(work).toHaveBeenCalledTimes(5);
  await expect(fork(3)).rejects.toThrow(/Step "b" .* was redacted/);
});

it("keeps other instructions for its later runs and its own forks, and replays with them", async () => {
  const { runtime, shop, model, fork } = await original();
  const instructions = () => transcript(model.requests.at(-1).messages)[0];
  const outcome = await fork({ at: 3, instructions: "Be curt." });
  expect(await checked(runtime, outcome, shop)).not.toHaveProperty("diff");
  await (await runtime.fork(outcome.runId, { at: 3, input: "and?" })).outcome();
  expect(instructions()).toBe("system: Be curt.");
  await (await runtime.start("a", "more", { session: outcome.session })).outcome();
  expect(instructions()).toBe("system: Be curt.");
  await fork({ at: 3 });
  expect(instructions()).not.toContain("curt");
});
