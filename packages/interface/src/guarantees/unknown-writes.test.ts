import { memoryStore } from "@agent/infra";
import { expect, it, vi } from "vitest";
import { calling, fakeClock, gate, mortal, pass, setUp, toolOf, transcript } from "../harness.fixture.ts";
import { ToolError } from "../index.ts";

/** A store in which a process died inside `pay`, and a second process on it. */
async function afterCrash(script, calls = ["pay"]) {
  const store = memoryStore();
  const life = mortal(store);
  const first = await setUp(
    [calling(...calls)],
    { tools: [toolOf("pay", "write", life.kill), toolOf("mail", "write", () => "")] },
    { store: life.store },
  );
  await first.start("go", { runId: "r", session: "s" });
  await life.died;
  const pay = vi.fn(() => "paid");
  const mail = vi.fn(() => "mailed");
  const second = await setUp(
    script,
    { tools: [toolOf("pay", "write", pay), toolOf("mail", "write", mail)] },
    { store },
  );
  const paused = await (await second.runtime.resume("r")).outcome();
  const answer = async (given, id = paused.interrupts[0].id) => (await second.runtime.answer(id, given)).outcome();
  return { ...second, pay, mail, paused, answer };
}

it("pauses on a write that a crash cut off, holding back later writes, and says what to do", async () => {
  const { paused, pay, mail, runtime } = await afterCrash([], [["pay", 5], "mail"]);
  expect(paused).toMatchObject({ status: "paused", runId: "r", session: "s" });
  expect(paused.interrupts).toEqual([
    {
      id: expect.any(String),
      kind: "unknown-outcome",
      message: expect.stringMatching(/may have happened.*effect: "read"/),
      session: "s",
      runId: "r",
      rootRunId: "r",
      tool: "pay",
      input: { n: 5 },
    },
  ]);
  expect(await (await runtime.resume("r")).outcome()).toEqual(paused);
  expect(await runtime.interrupts()).toEqual(paused.interrupts);
  expect([pay.mock.calls, mail.mock.calls]).toEqual([[], []]);
});

it("takes the first answer, lets it be repeated, and refuses another", async () => {
  const { answer, pay, model, runtime } = await afterCrash(["ok"]);
  await expect(answer({ type: "approve" })).rejects.toMatchObject({ code: "wrong_answer" });
  await expect(answer({ type: "happened" }, "i_none")).rejects.toMatchObject({ code: "unknown_interrupt" });
  const outcomes = await Promise.all(["ann", "bo"].map((by) => answer({ type: "not-happened", by })));
  expect(outcomes.map(({ status }) => status)).toEqual(["done", "done"]);
  await expect(answer({ type: "happened" })).rejects.toThrow(/already answered "not-happened" by ann/);
  expect(pay).toHaveBeenCalledOnce();
  expect(transcript(model.requests[0].messages).at(-1)).toBe("result: paid");
  expect(await runtime.interrupts()).toEqual([]);
});

it("lets the conversation go on meanwhile, refuses the same write again, and tells the model the result later", async () => {
  const { run, answer, pay, runtime } = await afterCrash([calling("pay"), "it is pending", "it is paid"]);
  expect(await run("pay again", { session: "s" })).toMatchObject({ output: "it is pending", interrupts: [] });
  expect(await answer({ type: "happened", output: { receipt: 1 } })).toMatchObject({
    runId: "r",
    output: "it is paid",
  });
  expect(pay).not.toHaveBeenCalled();
  expect(transcript(await runtime.history("s"))).toEqual([
    "user: go",
    "assistant: pay{}",
    expect.stringMatching(/^result: Pending/),
    "user: pay again",
    "assistant: pay{}",
    expect.stringMatching(/^error: Already pending/),
    "assistant: it is pending",
    expect.stringMatching(/^user: \[Tool data.*pay call \w+ has this result:\n\{"receipt":1\}$/),
    "assistant: it is paid",
  ]);
});

it("keeps an unknown outcome open after its run is cancelled, and never runs the write for it", async () => {
  const { runtime, run, answer, pay, model, paused } = await afterCrash(["ok"]);
  expect(await (await runtime.cancel("r")).outcome()).toMatchObject({
    status: "cancelled",
    interrupts: paused.interrupts,
  });
  expect(await answer({ type: "not-happened" })).toMatchObject({ status: "cancelled", interrupts: [] });
  await run("and?", { session: "s" });
  expect(pay).not.toHaveBeenCalled();
  expect(transcript(model.requests[0].messages).slice(2)).toEqual([
    expect.stringMatching(/^error: Unknown/),
    expect.stringMatching(/did not take effect/),
    "user: and?",
  ]);
});

it("pauses on a write that times out, and goes on by itself when the late result comes", async () => {
  const bank = gate();
  const pay = vi.fn(() => bank.opened);
  const { start, runtime, model } = await setUp([calling("pay"), "ok"], {
    tools: [toolOf("pay", "write", pay, { timeoutMs: 5 })],
  });
  const run = await start();
  const { status, interrupts } = await run.outcome();
  expect(status).toBe("paused");
  bank.open("paid late");
  await vi.waitFor(async () => expect((await run.info()).status).toBe("done"));
  expect(transcript(model.requests[1].messages).at(-1)).toBe("result: paid late");
  await expect(runtime.answer(interrupts[0].id, { type: "not-happened" })).rejects.toThrow(/late result/);
  expect(pay).toHaveBeenCalledOnce();
});

it("asks a person before repeating a write that threw, and keeps its key", async () => {
  const pay = vi.fn().mockRejectedValueOnce(new Error("socket hang up")).mockReturnValue("paid");
  const { run, runtime, model } = await setUp([calling("pay"), calling("pay"), "ok"], {
    tools: [toolOf("pay", "write", pay)],
  });
  const { interrupts } = await run();
  expect(transcript(model.requests[1].messages).at(-1)).toMatch(/socket hang up\n.*may have taken effect/);
  expect([pay.mock.calls.length, interrupts[0].message]).toEqual([1, expect.stringContaining("ToolError")]);
  await (await runtime.answer(interrupts[0].id, { type: "not-happened" })).outcome();
  expect(pay.mock.calls[1][1].idempotencyKey).toBe(pay.mock.calls[0][1].idempotencyKey);
});

it("lets the model repeat a write that threw a ToolError, under a new key", async () => {
  const pay = vi.fn().mockRejectedValueOnce(new ToolError("declined")).mockReturnValue("paid");
  const { run } = await setUp([calling("pay"), calling("pay"), "ok"], { tools: [toolOf("pay", "write", pay)] });
  expect((await run()).status).toBe("done");
  expect(pay.mock.calls[1][1].idempotencyKey).not.toBe(pay.mock.calls[0][1].idempotencyKey);
});

it("syncs a write's intent before calling it, and nothing for a read", async () => {
  const order = [];
  const life = mortal(memoryStore(), (_, batch) => void (batch.sync && order.push("sync")));
  const tools = ["read", "write"].map((effect) => toolOf(effect, effect, () => order.push(effect)));
  await (await setUp([calling("read"), calling("write"), "ok"], { tools }, { store: life.store })).run();
  expect(order).toEqual(["read", "sync", "write"]);
});

it("fences a frozen driver, and still records the write that it finishes", async () => {
  const store = memoryStore();
  const [began, bank] = [gate(), gate()];
  const pay = vi.fn(() => {
    began.open();
    return bank.opened;
  });
  const tools = [toolOf("pay", "write", pay)];
  // Its lease runs out at once, and it does not notice.
  const frozenStore = { ...store, acquire: (session) => store.acquire(session, 0), renew: async () => 0 };
  const frozen = await setUp([calling("pay"), "ok"], { tools }, { store: frozenStore });
  const run = await frozen.start();
  await began.opened;
  const other = await setUp(["ok"], { tools }, { store });
  expect((await (await other.runtime.resume(run.id)).outcome()).status).toBe("paused");
  bank.open("paid");
  await vi.waitFor(async () => expect((await run.info()).status).toBe("done"), 10_000);
  expect(pay).toHaveBeenCalledOnce();
  expect(transcript(await other.runtime.history(run.session))).toContain("result: paid");
});

it.each([
  ["paused", async () => {}],
  ["cancelled", (runtime) => runtime.cancel("r")],
])("refuses a write again until the model has been sent the result from its %s run", async (_, meanwhile) => {
  const [asked, answered] = [gate(), gate()];
  const askAgain = () => {
    asked.open();
    return answered.opened.then(() => calling("pay"));
  };
  const { runtime, run, pay, paused, model } = await afterCrash([askAgain, "ok", "ok"]);
  await meanwhile(runtime);
  const newer = run("any news?", { session: "s" });
  await asked.opened;
  await runtime.answer(paused.interrupts[0].id, { type: "happened" });
  answered.open();
  expect((await newer).status).toBe("done");
  expect(transcript(model.requests[1].messages)).toContainEqual(expect.stringMatching(/Already pending/));
  expect(pay).not.toHaveBeenCalled();
});

it("refuses an older run a write that a newer one is holding back", async () => {
  const pay = vi.fn();
  const tools = [toolOf("hang", "write", () => gate().opened, { timeoutMs: 1 }), toolOf("pay", "write", pay)];
  const { run, runtime } = await setUp([calling(["hang", 1]), calling(["hang", 2], "pay"), calling("pay"), "a", "b"], {
    tools,
  });
  const paused = [await run("one", { session: "s" }), await run("two", { session: "s" })];
  for (const { interrupts } of paused) await (await runtime.answer(interrupts[0].id, { type: "happened" })).outcome();
  expect(pay).toHaveBeenCalledOnce();
});

it("keeps a deleted session's late result from its namesake", async () => {
  const bank = gate();
  const { run, runtime } = await setUp([calling("pay"), "hello"], {
    tools: [toolOf("pay", "write", () => bank.opened, { timeoutMs: 1 })],
  });
  await run("go", { session: "s", runId: "r", scope: "one" });
  await runtime.deleteSession("s");
  await run("hi", { session: "s", runId: "r", scope: "another" });
  bank.open("private");
  await new Promise((resolve) => setTimeout(resolve, 20));
  expect(transcript(await runtime.history("s"))).toEqual(["user: hi", "assistant: hello"]);
});

it("never reports a pause whose interrupt was answered while it was being read", async () => {
  const { store, answer } = await afterCrash(["ok"]);
  const interrupt = (id) => answer({ type: "happened" }).then(() => store.interrupt(id));
  const reader = await setUp([], {}, { store: { ...store, interrupt } });
  expect((await (await reader.runtime.get("r")).outcome()).status).toBe("done");
});

it.each(["write", "reply"])("lets a frozen driver's %s come after another has ended the run", async (slow) => {
  fakeClock();
  const store = memoryStore();
  const end = gate();
  const tools = [toolOf("pay", "write", () => end.opened)];
  const renew = vi.fn(store.renew).mockReturnValueOnce(gate().opened);
  const error = vi.fn();
  const logger = { debug() {}, info() {}, warn() {}, error };
  const frozen = await setUp(
    [slow === "write" ? calling("pay") : () => end.opened],
    { tools },
    { store: { ...store, renew }, logger },
  );
  await frozen.start("go", { runId: "r", session: "s" });
  await pass(4000);
  const { runtime } = await setUp(["ok"], { tools }, { store });
  const { interrupts } = await (await runtime.resume("r")).outcome();
  for (const { id } of interrupts) await (await runtime.answer(id, { type: "happened" })).outcome();
  // Reading brings the frozen driver's state up to date, and tells it nothing of its lease.
  await frozen.runtime.history("s");
  end.open("its own result");
  await pass(0);
  const last = transcript(await runtime.history("s")).at(-1);
  expect([last, error.mock.calls]).toEqual([
    slow === "write" ? expect.stringMatching(/its own result$/) : "assistant: ok",
    [],
  ]);
});
