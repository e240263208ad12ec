import { describe, expect, it } from "vitest";
import {
  agent,
  calling,
  collect,
  endless,
  fakeStore,
  flow,
  launch,
  scriptedModel,
  toolOf,
  transcript,
} from "../../harness.fixture.ts";

describe("a handoff", () => {
  const transfer = (name) => ({ calls: [{ name: `transfer_to_${name}` }] });

  it("gives the whole conversation to another agent, with its own instructions and tools", async () => {
    const pay = toolOf("pay", "write", () => "paid", { needsApproval: true });
    const model = scriptedModel([calling("pay"), "refunded"]);
    const billing = agent({ name: "billing", instructions: "Bill.", model, tools: [pay] });
    const triage = agent({ name: "triage", model: scriptedModel(["hello", transfer("billing")]), handoffs: [billing] });
    const store = fakeStore();
    const { run, runtime } = await launch(triage, { store });
    await run("hi", { session: "s" });
    const paused = await run("refund", { session: "s" });
    await runtime.close();
    const after = await launch(triage, { store });
    expect(await after.approve(paused)).toMatchObject({ output: "refunded", usage: { modelCalls: 3 } });
    expect(transcript(model.requests[0].messages).slice(0, 4)).toEqual([
      "system: Bill.",
      "user: hi",
      "assistant: hello",
      "user: refund",
    ]);
    expect(model.requests[0].tools.map(({ name }) => name)).toEqual(["pay"]);
    const events = await collect((await after.runtime.get(paused.runId)).events());
    expect(events.filter(({ type }) => type === "run.handed")).toMatchObject([{ data: { agent: "billing" } }]);
  });

  it("is no way round the first agent's limits", async () => {
    const triage = agent({
      name: "triage",
      model: scriptedModel([transfer("b")]),
      handoffs: [endless("b")],
      limits: { modelCalls: 3 },
    });
    expect(await (await launch(triage)).run()).toMatchObject({ status: "failed", usage: { modelCalls: 3 } });
  });

  it("can go to a flow", async () => {
    const loud = flow({ name: "loud", run: (input) => input.toUpperCase() });
    const triage = agent({ name: "triage", model: scriptedModel([transfer("loud")]), handoffs: [loud] });
    expect((await triage.run("help")).output).toBe("HELP");
  });
});
