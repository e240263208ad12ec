import { describe, expect, it } from "vitest";
import {
  agent,
  boardTools,
  bossOf,
  callingOnce,
  flow,
  launch,
  resultsOf,
  scriptedModel,
} from "../../harness.fixture.ts";

describe("the board", () => {
  const writer = (name, input) =>
    agent({ name, model: callingOnce(() => [{ name: "board_write", input }]), tools: boardTools });

  it("passes a large value by its key, unseen by the coordinator", async () => {
    const value = "data ".repeat(3_000);
    const reading = scriptedModel([
      { calls: [{ name: "board_read", input: { key: "k" } }] },
      (request) => `${resultsOf(request)[0].includes(value)}`,
    ]);
    const delegate = (name) => ({ calls: [{ name, input: { task: "k" } }] });
    const model = scriptedModel([delegate("w"), delegate("r"), (request) => resultsOf(request)[0]]);
    const workers = [writer("w", { key: "k", value }), agent({ name: "r", model: reading, tools: boardTools })];
    expect((await agent({ name: "boss", model, workers }).run("go")).output).toBe("true");
    expect(JSON.stringify(model.requests)).not.toContain("data data");
  });

  it("lets one of two parallel writers win, and tells the other", async () => {
    const { output } = await bossOf(["a", "b"].map((name) => writer(name, { key: "k", value: name }))).run("go");
    expect(output.split(" | ").sort()).toEqual([
      expect.stringMatching(/^Conflict: "k" is at version 1/),
      'Stored "k" as version 1.',
    ]);
  });

  it("is shared with a flow, across a pause, and with no other run", async () => {
    const { run, runtime } = await launch(
      flow({
        name: "f",
        async run(_, ctx) {
          const empty = (await ctx.board.read("before", "k")) ?? null;
          await ctx.run("child", writer("w", { key: "k", value: "one" }), "go");
          await ctx.ask("q", "Go on?");
          const entry = await ctx.board.read("after", "k");
          const stale = await ctx.board.write("stale", "k", 2).catch(({ code }) => code);
          return [empty, entry, stale, await ctx.board.write("fresh", "k", 2, { version: entry.version })];
        },
      }),
    );
    for (const _ of [1, 2]) {
      const [{ id }] = (await run("go", { session: "s" })).interrupts;
      const { output } = await (await runtime.answer(id, { type: "reply", value: "yes" })).outcome();
      expect(output).toMatchObject([null, { value: "one", version: 1, by: "w" }, "conflict", 2]);
    }
  });
});
