import { whyCostIsUnknown } from "@agent/contracts";
import { describe, expect, it } from "vitest";
import { calling, gate, nodesOf, pass, settle, setUp, toolOf, treeOf, untilAborted } from "../harness.fixture.ts";

const usage = { inputTokens: 100, outputTokens: 10 };
const price = { inputPerMTok: 1, outputPerMTok: 10 };
const statusesIn = async (runtime, { id }) =>
  nodesOf(await treeOf(runtime, { runId: id }), "call").map(({ tool, status }) => `${tool} ${status}`);

it("tells what a running run has used, and that it is being cancelled while its write goes on", async () => {
  const held = gate();
  const tools = [toolOf("pay", "write", () => held.opened.then(() => "paid"))];
  const { runtime, start } = await setUp([{ ...calling("pay"), usage }], { tools, price });
  const run = await start();
  await settle();
  const used = { modelCalls: 1, toolCalls: 1, ...usage, costUsd: 0.0002 };
  expect(await runtime.runs()).toMatchObject([{ status: "running", usage: used }]);
  expect(await run.info()).not.toHaveProperty("cancelling");

  await runtime.cancel(run.id);
  expect(await run.info()).toMatchObject({ status: "running", cancelling: true, usage: used });
  held.open();
  expect(await run.outcome()).toMatchObject({ status: "cancelled", usage: used });
  expect(await run.info()).not.toHaveProperty("cancelling");
  expect(await statusesIn(runtime, run)).toEqual(["pay ok"]);
});

describe("the calls of a cancelled run", () => {
  it.each([
    ["a read that was running", toolOf("it", "read", (_, { signal }) => untilAborted(signal))],
    ["a write that waited for approval", toolOf("it", "write", () => "paid", { needsApproval: true })],
  ])("are cancelled: %s", async (_, tool) => {
    const { runtime, start } = await setUp([calling("it")], { tools: [tool] });
    const run = await start();
    await settle();
    await (await runtime.cancel(run.id)).outcome();
    expect(await statusesIn(runtime, run)).toEqual(["it cancelled"]);
    expect(JSON.stringify(await run.explain())).not.toContain("failed");
  });

  it("stay unknown if they may have happened, until a person says that they did not", async () => {
    const tools = [toolOf("pay", "write", () => new Promise(() => {}), { timeoutMs: 50 })];
    const { runtime, start } = await setUp([calling("pay")], { tools });
    const run = await start();
    await settle();
    await runtime.cancel(run.id);
    await pass(10_000);
    const { interrupts } = await run.outcome();
    expect(await statusesIn(runtime, run)).toEqual(["pay unknown"]);
    await runtime.answer(interrupts[0].id, { type: "not-happened" });
    expect(await statusesIn(runtime, run)).toEqual(["pay cancelled"]);
  });
});

it.each([
  [{ text: "bye", usage }, { price }, []],
  [{ text: "bye", usage }, {}, [expect.stringMatching(/^The price of .* is not known/)]],
])("says why a cost is unknown, if it is: %j %j", async (reply, options, reasons) => {
  const { runtime, run } = await setUp([reply], options);
  expect(whyCostIsUnknown(await treeOf(runtime, await run()))).toEqual(reasons);
});
