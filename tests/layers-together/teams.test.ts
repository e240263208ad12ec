import { describe, expect, it } from "vitest";
import { memoryStore } from "../../packages/infra/src/index.ts";
import { calling, mortal, toolOf, transcript } from "../../packages/interface/src/harness.fixture.ts";
import { agent, createRuntime, reflect } from "../../packages/interface/src/index.ts";
import { patterns, world } from "../../packages/interface/src/patterns.fixture.ts";
import { checked, nodesOf, toEnd, treeOf } from "../../packages/interface/src/recordings/record.fixture.ts";
import { callingOnce, launch, saying } from "../../packages/interface/src/team.fixture.ts";
import { crashTest, scriptedModel } from "../../packages/interface/src/testing.ts";

describe("an agent as a tool", () => {
  it("sees only its task and the run's data, and its usage is its parent's", async () => {
    const inner = saying(
      "inner",
      { text: "42", usage: { inputTokens: 7, outputTokens: 3 } },
      {
        description: "Knows numbers",
        instructions: ({ data }) => `Tier ${data.tier}`,
      },
    );
    const model = callingOnce(() => [{ name: "inner", input: { task: "count" } }]);
    const outcome = await agent({ name: "outer", model, tools: [inner.asTool()] }).run("secret", { data: { tier: 2 } });
    expect(outcome).toMatchObject({ output: "42", usage: { modelCalls: 3, inputTokens: 7, outputTokens: 3 } });
    expect(transcript(inner.model.requests[0].messages)).toEqual(["system: Tier 2", "user: count"]);
    expect(model.requests[0].tools).toMatchObject([{ name: "inner", description: expect.stringContaining("Knows") }]);
  });
});

it.each(Object.keys(patterns))(
  "repeats no finished model call or write, wherever it crashes: %s",
  async (name) => {
    const { crashes } = await crashTest(() => {
      const own = world();
      const [agent, output, writes, replies] = patterns[name](own);
      return {
        agent,
        input: "go",
        answer: ({ kind }) => (kind === "question" ? { type: "reply", value: "yes" } : undefined),
        assert({ outcome }) {
          expect(outcome).toMatchObject({ status: "done", output, interrupts: [] });
          expect(own.writes.sort()).toEqual(writes);
          expect(own.requests()).toBe(replies);
          // Only calls that were in flight are made again, and no pattern here has more than three.
          expect(outcome.usage.modelCalls).toBeLessThanOrEqual(replies + 3);
        },
      };
    });
    expect(crashes).toBeGreaterThan(15);
  },
  120_000,
);

describe("a receipt", () => {
  const pay = toolOf("pay", "write", () => "paid");
  const brief = (actions) => actions.map(({ tool, input, status }) => `${tool}${input?.n ?? ""} ${status}`);

  it("gives evaluators those of the round that they judge", async () => {
    const seen = [];
    const payer = agent({ name: "p", model: scriptedModel(["no", calling(["pay", 1]), "ok"]), tools: [pay] });
    const paid = ({ actions }) => ({ score: seen.push(brief(actions)), pass: actions.length > 0, problems: [] });
    const outcome = await reflect(payer, { evaluators: [paid] }).run("go");
    expect([seen, brief(outcome.actions)]).toEqual([[[], ["pay1 done"]], ["pay1 done"]]);
  });
});

describe.each(Object.keys(patterns))("the same code", (name) => {
  it(`adds up to its usage and replays identically, calling no model or tool: ${name}`, async () => {
    const [root, , , replies] = patterns[name](world());
    const { runtime, start } = await launch(root);
    const outcome = await toEnd(runtime, start());
    const tree = await treeOf(runtime, outcome);
    expect(tree.usage).toEqual(outcome.usage);
    expect(nodesOf(tree, "model")).toHaveLength(replies);
    const today = world();
    const result = await checked(runtime, outcome, patterns[name](today)[0]);
    expect([result.diff, result.requests, result.unchecked]).toEqual([undefined, replies, []]);
    expect([today.writes, today.requests()]).toEqual([[], 0]);
  });

  it(`replays identically a run that crashed on the way: ${name}`, async () => {
    for (const point of [3, 6, 9]) {
      const [agents, store] = [[patterns[name](world())[0]], memoryStore()];
      const life = mortal(store, (count) => (count === point ? "after" : undefined));
      const first = await createRuntime({ agents, store: life.store, sweepMs: false });
      await toEnd(first, first.start(agents[0], "go", { runId: "r" })).catch(() => {});
      await first.close();
      const { runtime, start } = await launch(agents, { store });
      const outcome = await toEnd(runtime, start("go", { runId: "r" }));
      expect([outcome.status, (await checked(runtime, outcome, agents)).diff]).toEqual(["done", undefined]);
    }
  });
});
