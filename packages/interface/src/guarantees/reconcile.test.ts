import { join } from "node:path";
import { memoryStore } from "@agent/infra";
import { beforeEach, expect, it, vi } from "vitest";
import {
  calling,
  fakeClock,
  folderWith,
  gate,
  mortal,
  pass,
  setUp,
  toolOf,
  transcript,
  untilAborted,
} from "../harness.fixture.ts";
import { ToolError } from "../index.ts";

beforeEach(fakeClock);

/** A process died inside `pay`, and another has resumed its run. */
async function afterCrash(options) {
  const store = memoryStore();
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
  const tools = [toolOf("pay", "write", pay, { reconcile: () => ({ happened: true, output: "it had gone through" }) })];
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
  const store = memoryStore();
  const life = mortal(store);
  const { run, runtime, pay, tools } = await timedOut({}, [], { store: life.store });
  await runtime.answer((await run.outcome()).interrupts[0].id, { type: "not-happened" });
  await pass(60_000);
  const [again] = (await run.outcome()).interrupts;
  expect([again.message, pay.mock.calls.length]).toEqual([expect.stringMatching(/still running/), 1]);
  await life.kill();
  const retried = await (await setUp(["ok"], { tools }, { store })).runtime.answer(again.id, { type: "not-happened" });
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
  const store = `sqlite:${join(folderWith(), "belay.db")}`;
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
