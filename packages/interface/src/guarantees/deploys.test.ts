import { memoryStore } from "@agent/infra";
import { expect, it, vi } from "vitest";
import { calling, fakeClock, gate, pass, setUp, toolOf, transcript } from "../harness.fixture.ts";
import { z } from "../index.ts";

/** A run paused under one version of `pay`, and a runtime with the next. */
async function deploy(change, script = ["ok"], { before = {}, agent = {} } = {}) {
  const store = memoryStore();
  const pay = vi.fn(() => "paid");
  const old = await setUp(
    [calling(["pay", 5])],
    { tools: [toolOf("pay", "write", pay, { needsApproval: true, ...before })] },
    { store },
  );
  const [interrupt] = (await old.run("go", { runId: "r", session: "s" })).interrupts;
  await old.runtime.close();
  const next = await setUp(
    script,
    { tools: [toolOf("pay", "write", pay, { needsApproval: true, ...change })], ...agent },
    { store },
  );
  const answer = async (id, given = { type: "approve" }) => (await next.runtime.answer(id, given)).outcome();
  return { ...next, pay, interrupt, answer };
}

it.each([
  ["description", { description: "Pays dollars." }],
  ["schema", { input: z.object({ n: z.int().describe("dollars") }) }],
  ["version", { version: "2" }],
  ["version, and its rule is lifted", { version: "2", needsApproval: false }],
])("runs nothing on an approval from before the tool changed its %s, and asks again", async (_, change) => {
  const { runtime, store, pay, interrupt, answer } = await deploy(change);
  const { seq } = await store.head("s");
  expect(await runtime.check()).toEqual([
    {
      runId: "r",
      session: "s",
      agent: "a",
      status: "paused",
      verdict: "needs-approval",
      reasons: [expect.stringMatching(/^pay \{"n":5\}.*has changed/)],
    },
  ]);
  expect((await store.head("s")).seq).toBe(seq);

  const { status, interrupts } = await answer(interrupt.id);
  expect([status, interrupts.length, interrupts[0].id === interrupt.id]).toEqual(["paused", 1, false]);
  expect(interrupts[0].message).toMatch(/tool has changed/);
  expect((await answer(interrupt.id)).interrupts).toEqual(interrupts);
  expect(pay).not.toHaveBeenCalled();
  expect((await runtime.check())[0].verdict).toBe("resumes");
  expect((await answer(interrupts[0].id)).status).toBe("done");
  expect([pay.mock.calls.length, await runtime.check()]).toEqual([1, []]);
});

it("keeps an approval across a change of code, timeout or instructions", async () => {
  const { runtime, interrupt, answer } = await deploy({ timeoutMs: 999, execute: () => "new code" }, ["ok"], {
    agent: { instructions: "New." },
  });
  expect(await runtime.check()).toMatchObject([{ verdict: "resumes", reasons: [] }]);
  expect((await answer(interrupt.id)).status).toBe("done");
});

it.each([
  [{ name: "refund" }, /no tool named "pay"/],
  [{ input: z.object({ dollars: z.number() }) }, /dollars: /],
])("tells the model when an approved call no longer fits any tool (%#)", async (change, problem) => {
  const { runtime, model, pay, interrupt, answer } = await deploy(change);
  expect(await runtime.check()).toMatchObject([
    { verdict: "cannot-continue", reasons: [expect.stringMatching(problem)] },
  ]);
  await answer(interrupt.id);
  expect([pay.mock.calls, transcript(model.requests[0].messages).at(-1)]).toEqual([[], expect.stringMatching(problem)]);
});

it.each([
  [{ name: "b" }, /no agent "a"/],
  [{ instructions: ({ data }) => data.name }, /instructions of agent "a" failed/],
])("finds a run whose agent cannot take it up (%#)", async (agent, reason) => {
  const { runtime } = await deploy({}, [], { agent });
  expect(await runtime.check()).toMatchObject([
    { verdict: "cannot-continue", reasons: [expect.stringMatching(reason)] },
  ]);
});

it("finds a journal that a newer Belay wrote", async () => {
  const { runtime, store } = await deploy({});
  await store.append("s", { expectedSeq: (await store.head("s")).seq, events: ['{"v":99}'], dueAt: null });
  expect(await runtime.check()).toMatchObject([
    { verdict: "cannot-continue", reasons: [expect.stringMatching(/newer Belay/)] },
  ]);
});

it("asks before retrying a write under a changed tool, though it never needed approval", async () => {
  const before = {
    needsApproval: false,
    timeoutMs: 1,
    execute: (_, { signal }) => new Promise((_, reject) => signal.addEventListener("abort", reject)),
  };
  const { runtime, pay, interrupt, answer } = await deploy({ needsApproval: false, version: "2" }, [], { before });
  expect((await runtime.check())[0].verdict).toBe("needs-approval");
  expect([(await answer(interrupt.id, { type: "not-happened" })).interrupts[0].kind, pay.mock.calls]).toEqual([
    "approval",
    [],
  ]);
});

it("asks again when a registry swaps the tool between the approval and the call", async () => {
  const [started, finish] = [gate(), gate()];
  const pay = vi.fn();
  const slow = toolOf(
    "slow",
    "write",
    () => {
      started.open();
      return finish.opened;
    },
    { needsApproval: true },
  );
  let tools = [slow, toolOf("pay", "write", pay, { needsApproval: true })];
  const registry = { list: () => tools, get: (name) => tools.find((one) => one.name === name) };
  const { run, runtime } = await setUp([calling("slow", "pay")], { tools: registry });
  const { interrupts } = await run();
  await (await runtime.answer(interrupts[1].id, { type: "approve" })).outcome();
  const handle = await runtime.answer(interrupts[0].id, { type: "approve" });
  await started.opened;
  tools = [slow, toolOf("pay", "write", pay, { version: "2" })];
  finish.open();
  expect([(await handle.outcome()).interrupts[0].message, pay.mock.calls]).toEqual([
    expect.stringMatching(/tool has changed/),
    [],
  ]);
});

it("asks again when only the schema's transform has changed, and shows what it gives", async () => {
  const before = { input: z.object({ n: z.int() }) };
  const { runtime, pay, interrupt, answer } = await deploy(
    { input: z.object({ n: z.int().transform((n) => n * 100) }) },
    ["ok"],
    { before },
  );
  expect((await runtime.check())[0].verdict).toBe("needs-approval");
  const [again] = (await answer(interrupt.id)).interrupts;
  expect([again.message, pay.mock.calls]).toEqual([expect.stringContaining('into {"n":500}'), []]);
  expect((await answer(again.id)).status).toBe("done");
});

it("does not ask for ever about a transform that reads the clock", async () => {
  fakeClock();
  const stamped = { input: z.object({ n: z.int() }).transform(({ n }) => ({ cents: n, at: Date.now() })) };
  const { interrupt, answer } = await deploy(stamped, ["ok"], { before: stamped });
  await pass(1000);
  const [again] = (await answer(interrupt.id)).interrupts;
  await pass(1000);
  expect((await answer(again.id)).status).toBe("done");
});

it("still knows a pending call after the tool gains a key", async () => {
  const { run, model } = await deploy({ key: ({ n }) => `order ${n}` }, [calling(["pay", 5]), "ok"]);
  await run("again", { session: "s" });
  expect(transcript(model.requests[1].messages).at(-1)).toMatch(/Already pending/);
});
