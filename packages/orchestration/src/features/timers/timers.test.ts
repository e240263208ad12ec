import { expect, it, vi } from "vitest";
import { calling, clock, fakeStore, gate, mortal, pass, setUp, toolOf, transcript } from "../../harness.fixture.ts";

const day = 86_400_000;
const deaf = { listen: () => () => {}, wake() {} };

async function waiting(approvalTimeoutMs, runtimeOptions) {
  const pay = vi.fn();
  const agent = { tools: [toolOf("pay", "write", pay, { needsApproval: true })], approvalTimeoutMs };
  const world = await setUp([calling("pay"), "ok"], agent, runtimeOptions);
  const run = await world.start("go", { runId: "r", session: "s" });
  const [interrupt] = (await run.outcome()).interrupts;
  return { ...world, run, pay, agent, interrupt, status: async () => (await run.info()).status };
}

it.each([
  ["its timer", 1000, { sweepMs: false }, 0],
  ["the sweep, when the wake-up is lost", 1000, { dispatcher: deaf }, 5000],
  ["the sweep, when it is far off", 600_000, {}, 5000],
])("expires an approval as a denial by %s", async (_, timeoutMs, options, slack) => {
  const { interrupt, status, model, pay, runtime } = await waiting(timeoutMs, options);
  expect(Date.parse(interrupt.expiresAt)).toBe(clock().now() + timeoutMs);
  await pass(timeoutMs - 1);
  expect(await status()).toBe("paused");
  await pass(1 + slack);
  expect([await status(), transcript(model.requests[1].messages).at(-1)]).toEqual([
    "done",
    expect.stringMatching(/^error: .*expired.*denied/),
  ]);
  await expect(runtime.answer(interrupt.id, { type: "approve" })).rejects.toMatchObject({ code: "expired" });
  expect(pay).not.toHaveBeenCalled();
});

it("holds no timer for a distant deadline, refuses an answer after it, and records it on resume", async () => {
  const { interrupt, runtime, store, pay } = await waiting(3 * day, { sweepMs: false });
  await pass(0);
  expect([clock().timerCount(), (await store.head("s")).dueAt]).toEqual([0, Date.parse(interrupt.expiresAt)]);
  await pass(3 * day);
  const { seq } = await store.head("s");
  await expect(runtime.answer(interrupt.id, { type: "approve" })).rejects.toMatchObject({ code: "expired" });
  expect((await store.head("s")).seq).toBe(seq);
  expect([(await (await runtime.resume("r")).outcome()).status, pay.mock.calls]).toEqual(["done", []]);
});

it("takes a user's dispatcher", async () => {
  const [wake, stop] = [vi.fn(), vi.fn()];
  const listen = vi.fn(() => stop);
  const { status, runtime, interrupt } = await waiting(day, { dispatcher: { listen, wake }, sweepMs: false });
  await pass(day);
  expect([wake.mock.calls, await status()]).toEqual([[["s", Date.parse(interrupt.expiresAt)]], "paused"]);
  await listen.mock.calls[0][0]("s");
  await runtime.close();
  expect([stop.mock.calls.length, clock().timerCount()]).toEqual([1, 0]);
});

it("sweeps up crashed runs a few at a time, and folds a session of an unknown agent only once", async () => {
  const store = fakeStore();
  const life = mortal(store);
  const hanging = () => gate().opened;
  const [dying, stranger] = await Promise.all(
    ["a", "b"].map((name) => setUp(hanging, { name }, { store: life.store, sweepMs: false })),
  );
  await stranger.runtime.start("b", "go", { session: "foreign" });
  for (let count = 0; count < 120; count++) await dying.start();
  await pass(0);
  await life.kill();

  const read = vi.fn(store.read);
  const { runtime } = await setUp(() => "ok", {}, { store: { ...store, read }, concurrency: { sessions: 40 } });
  for (let second = 0; second < 25; second++) await pass(1000);
  expect(await runtime.runs({ status: "done", limit: 200 })).toHaveLength(120);
  expect(read.mock.calls.filter(([session]) => session === "foreign")).toHaveLength(1);
});

it("tells the hook of an interrupt once, and lets the hook answer it", async () => {
  const onInterrupt = vi.fn();
  const { interrupt, status } = await waiting(undefined, { onInterrupt });
  await pass(300_000);
  expect([onInterrupt.mock.calls, await status()]).toEqual([[[interrupt]], "paused"]);

  const approving = await waiting(undefined, {
    onInterrupt: async ({ id }) => (await approving.runtime.answer(id, { type: "approve" })).outcome(),
  });
  await pass(0);
  expect([await approving.status(), approving.pay.mock.calls.length]).toEqual(["done", 1]);
});

it("calls a hook that threw again later, from another process if the first has gone", async () => {
  const failing = vi.fn(() => Promise.reject(new Error("chat is down")));
  const error = vi.fn();
  const { runtime, store, agent, interrupt } = await waiting(undefined, {
    onInterrupt: failing,
    logger: { debug() {}, info() {}, warn() {}, error },
  });
  await pass(0);
  await pass(61_000);
  await runtime.close();
  expect([failing.mock.calls.length, error.mock.calls[0]]).toEqual([
    2,
    [expect.objectContaining({ error: "chat is down" }), "onInterrupt failed"],
  ]);

  const onInterrupt = vi.fn();
  await setUp([], agent, { store, onInterrupt });
  await pass(600_000);
  expect([onInterrupt.mock.calls, (await store.head("s")).dueAt]).toEqual([[[interrupt]], null]);
});

it("leaves a reminder for an interrupt that a runtime with no agents opens", async () => {
  const store = fakeStore();
  const life = mortal(store);
  const agent = { tools: [toolOf("pay", "write", life.kill)] };
  await (await setUp([calling("pay")], agent, { store: life.store })).start("go", { runId: "r" });
  await life.died;
  const { runtime } = await setUp([], {}, { store, agents: [] });
  const { interrupts } = await (await runtime.cancel("r")).outcome();
  await runtime.close();
  const onInterrupt = vi.fn();
  await setUp([], agent, { store, onInterrupt });
  await pass(66_000);
  expect([interrupts.length, onInterrupt.mock.calls]).toEqual([1, [interrupts]]);
});
