import { ToolError } from "@agent/contracts";
import { describe, expect, it, vi } from "vitest";
import {
  calling,
  fakeStore,
  gate,
  mortal,
  pass,
  settle,
  setUp,
  toolOf,
  transcript,
  untilAborted,
} from "../../harness.fixture.ts";

/** A store in which a process died inside `pay`, and a second process on it. */
async function afterCrash(script, calls = ["pay"]) {
  const store = fakeStore();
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
  await settle();
  expect((await run.info()).status).toBe("done");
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
  const life = mortal(fakeStore(), (_, batch) => void (batch.sync && order.push("sync")));
  const tools = ["read", "write"].map((effect) => toolOf(effect, effect, () => order.push(effect)));
  await (await setUp([calling("read"), calling("write"), "ok"], { tools }, { store: life.store })).run();
  expect(order).toEqual(["read", "sync", "write"]);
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
  await settle();
  expect(transcript(await runtime.history("s"))).toEqual(["user: hi", "assistant: hello"]);
});

it("never reports a pause whose interrupt was answered while it was being read", async () => {
  const { store, answer } = await afterCrash(["ok"]);
  const interrupt = (id) => answer({ type: "happened" }).then(() => store.interrupt(id));
  const reader = await setUp([], {}, { store: { ...store, interrupt } });
  expect((await (await reader.runtime.get("r")).outcome()).status).toBe("done");
});

describe("reconciling", () => {
  /** A process died inside `pay`, and another has resumed its run. */
  async function afterCrash(options) {
    const store = fakeStore();
    const life = mortal(store);
    const lost = vi.fn(life.kill);
    await (await setUp([calling(["pay", 5])], { tools: [toolOf("pay", "write", lost)] }, { store: life.store })).start(
      "go",
      { runId: "r" },
    );
    await life.died;
    const pay = vi.fn(() => "paid");
    const world = await setUp(["ok"], { tools: [toolOf("pay", "write", pay, options)] }, { store });
    const run = await world.runtime.resume("r");
    const result = () => transcript(world.model.requests[0].messages).at(-1);
    return { ...world, run, pay, result, key: lost.mock.calls[0][1].idempotencyKey };
  }

  /** A write whose first attempt outlives its timeout, until the test ends it. */
  async function timedOut(options = {}, script = ["ok"], runtimeOptions = {}) {
    const bank = gate();
    const pay = vi.fn(() => "paid again").mockReturnValueOnce(bank.opened.then((end) => end()));
    const tools = [toolOf("pay", "write", pay, { timeoutMs: 100, ...options })];
    const world = await setUp([calling("pay"), ...script], { tools }, runtimeOptions);
    const run = await world.start("go", { runId: "r", session: "s" });
    await pass(200);
    const end = async (how) => {
      bank.open(how);
      await pass(0);
    };
    return { ...world, run, pay, tools, end, status: async () => (await run.info()).status };
  }

  const hangUp = () => Promise.reject(new Error("socket hang up"));

  it("settles a crashed write that reconcile finds, with no person and no wait", async () => {
    const reconcile = vi.fn(() => ({ happened: true, output: { receipt: 9 } }));
    const { run, pay, result, key } = await afterCrash({ reconcile });
    expect([(await run.outcome()).status, result(), pay.mock.calls]).toEqual(["done", 'result: {"receipt":9}', []]);
    expect(reconcile.mock.calls).toEqual([[{ n: 5 }, expect.objectContaining({ idempotencyKey: key })]]);
  });

  it("retries on reconcile's word only after settleMs, 30 seconds by default, and with the same key", async () => {
    const { run, pay, key } = await afterCrash({ reconcile: () => ({ happened: false }) });
    await pass(29_900);
    expect(pay).not.toHaveBeenCalled();
    await pass(200);
    expect([(await run.info()).status, pay.mock.calls.map(([, context]) => context.idempotencyKey)]).toEqual([
      "done",
      [key],
    ]);
  });

  it("finds a write that lands while it settles", async () => {
    const reconcile = vi.fn().mockReturnValueOnce({ happened: false }).mockReturnValue({ happened: true });
    const { pay, result } = await afterCrash({ reconcile, settleMs: 500 });
    await pass(600);
    expect([pay.mock.calls, result()]).toEqual([[], "result: A check confirmed that this call took effect."]);
  });

  it.each([
    ["cannot tell", () => undefined, /may have happened\. Check/],
    ["throws", hangUp, /reconcile failed: socket hang up/],
    ["returns false", () => false, /must return \{ happened/],
    ["hangs", () => gate().opened, /did not finish/],
  ])("asks a person when reconcile %s, and tries it again on resume", async (_, first, message) => {
    const reconcile = vi.fn(() => ({ happened: true, output: "found" })).mockImplementationOnce(first);
    const { run, runtime, pay, result } = await afterCrash({ reconcile });
    await pass(61_000);
    const [interrupt] = (await run.outcome()).interrupts;
    expect(interrupt.message).toMatch(message);
    expect(await (await runtime.resume("r")).outcome()).toMatchObject({ status: "done", interrupts: [] });
    await expect(runtime.answer(interrupt.id, { type: "not-happened" })).rejects.toThrow(
      /settled by the tool's reconcile/,
    );
    expect([pay.mock.calls, result()]).toEqual([[], "result: found"]);
  });

  it("reconciles when the model repeats a write that threw", async () => {
    const pay = vi.fn(hangUp);
    const tools = [
      toolOf("pay", "write", pay, { reconcile: () => ({ happened: true, output: "it had gone through" }) }),
    ];
    const { run, model } = await setUp([calling("pay"), calling("pay"), "ok"], { tools });
    await run();
    expect([pay.mock.calls.length, transcript(model.requests[2].messages).at(-1)]).toEqual([
      1,
      "result: it had gone through",
    ]);
  });

  it("asks reconcile about the attempt that was made, when a repeat has the same key and other arguments", async () => {
    const reconcile = vi.fn(() => ({ happened: true }));
    const tools = [toolOf("pay", "write", hangUp, { key: () => "order 7", reconcile })];
    await (await setUp([calling(["pay", 1]), calling(["pay", 2]), "ok"], { tools })).run();
    expect(reconcile.mock.calls.map(([input]) => input)).toEqual([{ n: 1 }]);
  });

  it("holds another process's retry until the first attempt ends, and takes its late result instead", async () => {
    const { run, store, tools, pay, end, status, runtime } = await timedOut();
    await pass(600_000);
    const other = await setUp(["ok"], { tools }, { store });
    await other.runtime.answer((await run.outcome()).interrupts[0].id, { type: "not-happened" });
    await pass(20_000);
    await end(() => "paid late");
    await pass(1000);
    expect([await status(), pay.mock.calls.length]).toEqual(["done", 1]);
    expect(transcript(await runtime.history("s"))).toContain("result: paid late");
  });

  it("starts the retry that a person allowed as soon as the first attempt has failed", async () => {
    const { run, runtime, pay, end, status } = await timedOut();
    await runtime.answer((await run.outcome()).interrupts[0].id, { type: "not-happened" });
    await pass(5000);
    expect(pay).toHaveBeenCalledOnce();
    await end(hangUp);
    expect([await status(), pay.mock.calls.length]).toEqual(["done", 2]);
  });

  it("lets reconcile overrule a person who answered before the attempt had ended", async () => {
    let happened = false;
    const { run, runtime, pay, end, status } = await timedOut({ reconcile: () => ({ happened }), settleMs: 0 });
    await pass(2000);
    await runtime.answer((await run.outcome()).interrupts[0].id, { type: "not-happened" });
    await pass(2000);
    happened = true;
    await end(hangUp);
    expect([await status(), pay.mock.calls.length]).toEqual(["done", 1]);
  });

  it("pauses again if the first attempt never ends, and retries once its process has gone", async () => {
    const store = fakeStore();
    const life = mortal(store);
    const { run, runtime, pay, tools } = await timedOut({}, [], { store: life.store });
    await runtime.answer((await run.outcome()).interrupts[0].id, { type: "not-happened" });
    await pass(60_000);
    const [again] = (await run.outcome()).interrupts;
    expect([again.message, pay.mock.calls.length]).toEqual([expect.stringMatching(/still running/), 1]);
    await life.kill();
    const retried = await (await setUp(["ok"], { tools }, { store })).runtime.answer(again.id, {
      type: "not-happened",
    });
    await pass(61_000);
    expect([(await retried.info()).status, pay.mock.calls.length]).toEqual(["done", 2]);
  });

  it("counts the settle time from the end of an attempt that outlived its timeout", async () => {
    const { pay, end, status } = await timedOut({ reconcile: () => ({ happened: false }), settleMs: 2000 });
    await pass(10_000);
    expect(await status()).toBe("paused");
    await end(hangUp);
    await pass(1900);
    expect(pay).toHaveBeenCalledOnce();
    await pass(200);
    expect([await status(), pay.mock.calls.length]).toEqual(["done", 2]);
  });

  it("hands a cancelled run's unknown write, its key and its interrupt to the run that asks for it again", async () => {
    const { run, runtime, pay, end, start } = await timedOut({}, [calling("pay"), "ok"]);
    await end(hangUp);
    const [{ id }] = (await run.outcome()).interrupts;
    await runtime.cancel("r");
    const next = await start("again", { session: "s" });
    expect((await next.outcome()).interrupts).toMatchObject([{ id, runId: next.id }]);
    expect(await (await runtime.answer(id, { type: "not-happened" })).outcome()).toMatchObject({
      runId: next.id,
      status: "done",
    });
    expect(pay.mock.calls[1][1].idempotencyKey).toBe(pay.mock.calls[0][1].idempotencyKey);
  });

  it("records a late result that comes after its runtime has closed", async () => {
    const store = fakeStore();
    const { runtime, tools, end } = await timedOut({}, [], { store });
    await runtime.close();
    await end(() => "paid late");
    const later = await setUp(["ok"], { tools }, { store });
    expect((await (await later.runtime.resume("r")).outcome()).status).toBe("done");
    expect(transcript(await later.runtime.history("s"))).toContain("result: paid late");
  });

  it.each([
    ["threw", hangUp, 1],
    ["timed out", (_, { signal }) => untilAborted(signal), 1],
    ["refused", () => Promise.reject(new ToolError("no")), 2],
    ["succeeded", () => "saved", 2],
  ])("keeps the key of a repeated idempotent call only if it may have happened: %s", async (_, first, keys) => {
    const save = vi.fn(() => "saved").mockImplementationOnce(first);
    const { start } = await setUp([calling("save"), calling("save"), "ok"], {
      tools: [toolOf("save", "idempotent", save)],
      retry: { attempts: 1 },
    });
    const run = await start();
    await pass(61_000);
    expect([
      (await run.info()).status,
      new Set(save.mock.calls.map(([, context]) => context.idempotencyKey)).size,
    ]).toEqual(["done", keys]);
  });
});
