import { BelayError } from "@agent/contracts";
import { describe, expect, it } from "vitest";
import {
  agent,
  askingAll,
  calling,
  jsonOutput,
  launch,
  nodesOf,
  pass,
  saying,
  setUp,
  taking,
  toEnd,
  toolOf,
  treeOf,
} from "../harness.fixture.ts";
import { teams, world } from "../teams.fixture.ts";

const look = toolOf("look", "read", ({ n }) => (n === 0 ? Promise.reject(new Error("no such row")) : `saw ${n}`), {
  version: "2",
});
const pay = toolOf("pay", "write", () => "paid", { needsApproval: true });
const usage = { inputTokens: 100, outputTokens: 10 };
const price = { inputPerMTok: 1, outputPerMTok: 10 };
/** The model, reporting whichever version `versionNow` gives. */
const versioned = (model, versionNow) => ({
  ...model,
  generate: async (...args) => ({ ...(await model.generate(...args)), modelVersion: versionNow() }),
});
const busy = () => new BelayError("rate_limited", "Slow down.", { class: "transient" });

describe("a run's tree", () => {
  it("holds each attempt, call and approval, with what it cost", async () => {
    const script = [busy(), { ...calling(["look", 1], ["look", 0], "nope", "pay"), usage }, { text: "bye", usage }];
    const { run, runtime } = await setUp(script, { tools: [look, pay], price });
    const paused = await run("hello");
    expect(await treeOf(runtime, paused)).toMatchObject({ status: "paused", input: "hello", steps: 1 });
    const answer = { type: "deny", by: "ops" };
    const done = await (await runtime.answer(paused.interrupts[0].id, answer)).outcome();

    const tree = await treeOf(runtime, done);
    expect(tree).toMatchObject({ status: "done", output: "bye", steps: 2, usage: done.usage });
    expect(nodesOf(tree, "versions")).toMatchObject([
      { models: ["scripted/model"], tools: [{ name: "look", version: "2" }, { name: "pay" }] },
    ]);
    expect(nodesOf(tree, "model")).toMatchObject([
      { attempt: 1, error: { code: "rate_limited" } },
      { attempt: 2, usage: { ...usage, costUsd: 0.0002 } },
      { attempt: 1, text: "bye" },
    ]);
    expect(nodesOf(tree, "call").map(({ status }) => status)).toEqual(["ok", "error", "invalid", "denied"]);
    expect(nodesOf(tree, "call")[3].nodes).toMatchObject([{ type: "interrupt", answer }]);
  });

  it("does not count a pause as work", async () => {
    const slow = toolOf("slow", "write", () => taking(300).then(() => "ok"), { needsApproval: true });
    const { run, runtime } = await setUp([calling("slow"), "bye"], { tools: [slow] }, { sweepMs: false });
    const paused = await run();
    await pass(60_000);
    expect((await treeOf(runtime, await toEnd(runtime, runtime.get(paused.runId)))).activeMs).toBe(300);
  });

  it.each(Object.keys(teams))("adds up to the outcome's usage: %s", async (name) => {
    const [root, , , replies] = teams[name](world());
    const { runtime, start } = await launch(root);
    const outcome = await toEnd(runtime, start());
    const tree = await treeOf(runtime, outcome);
    expect(tree.usage).toEqual(outcome.usage);
    expect(nodesOf(tree, "model")).toHaveLength(replies);
  });

  it("shows what one agent told another, and what came back", async () => {
    const { runtime, run } = await launch(
      agent({ name: "boss", model: askingAll("w"), tools: [saying("w", "ready").asTool()] }),
    );
    const [call] = nodesOf(await treeOf(runtime, await run("dig")), "call");
    expect(call).toMatchObject({
      tool: "w",
      output: "ready",
      nodes: [{ type: "run", agent: "w", input: "dig", output: "ready" }],
    });
  });

  it("flags a model version that differs from the last run's, or changes within one", async () => {
    const versions = ["v1", "v1", "v1", "v1", "v2", "v3"];
    const model = versioned(askingAll("look"), () => versions.shift());
    const { runtime, run } = await launch(agent({ name: "a", model, tools: [look] }));
    const flags = async () =>
      nodesOf(await treeOf(runtime, await run()), "model").map(({ versionBefore }) => versionBefore);
    expect([await flags(), await flags(), await flags()]).toEqual([
      [undefined, undefined],
      [undefined, undefined],
      ["v1", "v2"],
    ]);
  });

  it("compares a model's version only with those of the run's own scope", async () => {
    const versions = ["v1", "v1", "v2", "v2", "v2", "v2"];
    const model = versioned(askingAll("look"), () => versions.shift());
    const { runtime, run } = await launch(agent({ name: "a", model, tools: [look] }));
    const before = async (scope) =>
      nodesOf(await treeOf(runtime, await run("go", { scope })), "model")[0].versionBefore;
    expect([await before("acme"), await before("rival"), await before("acme")]).toEqual([undefined, undefined, "v1"]);
  });
});

describe("a step's request", () => {
  const hint = { role: "user", content: [{ type: "text", text: "Be brief." }] };
  const adding = (request) => ({ ...request, messages: [...request.messages, hint] });

  it.each(
    Object.entries({
      "as it is": {},
      "under a forced tool": { settings: { toolChoice: "required", temperature: 0.5 } },
      "with an output schema": { output: jsonOutput(({ ok }) => typeof ok === "boolean") },
      "after compaction": { context: { compactAtTokens: 600, keepRecent: 1, summarize: "rules" } },
      "after a prompt builder": { prompt: ({ request }) => adding(request) },
      "after a builder and middleware": {
        prompt: ({ request }) => adding(request),
        middleware: [{ beforeModel: (request) => ({ type: "replace", value: { ...adding(request), tools: [] } }) }],
      },
    }),
  )("is rebuilt exactly %s", async (name, options) => {
    const long = toolOf("long", "read", ({ n }) => `row ${n} `.repeat(150));
    const script = ['{"ok":false}', ...[1, 2, 3].map((n) => calling(["long", n])), '{"ok":true}'];
    const { start, model } = await setUp(script, { instructions: "Help.", tools: [long], ...options });
    const first = await start("one", { session: "s" });
    await first.outcome();
    const run = await start("two", { session: "s" });
    expect((await run.outcome()).status).toBe("done");
    expect(await Promise.all([first.request(1), ...[1, 2, 3, 4].map((step) => run.request(step))])).toEqual(
      model.requests,
    );
    expect(nodesOf(await run.explain(), "compaction").length > 0).toBe(name === "after compaction");
  });

  it("is found for a child, and refused for a step that there never was", async () => {
    const worker = saying("w", "ready");
    const { start } = await launch(agent({ name: "boss", model: askingAll("w"), tools: [worker.asTool()] }));
    const run = await start("dig");
    await run.outcome();
    const child = nodesOf(await run.explain(), "run")[1].runId;
    expect(await run.request(1, { child })).toEqual(worker.model.requests[0]);
    await expect(run.request(3)).rejects.toThrow("has no step 3: its last is 2");
    await expect(run.request(1, { child: "x" })).rejects.toThrow('has no child "x"');
  });
});
