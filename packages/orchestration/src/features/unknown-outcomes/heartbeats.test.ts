import { expect, it, vi } from "vitest";
import { faulty } from "../../faulty-store.fixture.ts";
import { calling, clock, fakeStore, gate, mortal, pass, setUp, toolOf } from "../../harness.fixture.ts";

/** One process holds a write that has outlived its timeout and never ends. Another is there to be asked to retry it. */
async function hung(options = {}, script = ["ok"]) {
  clock({ skipsWaits: false });
  const [store, disks] = [fakeStore(), { holder: {}, other: {} }];
  const life = mortal(store);
  const pay = vi.fn(() => "paid").mockReturnValueOnce(gate().opened);
  const tools = [toolOf("pay", "write", pay, { timeoutMs: 500, ...options })];
  const holder = await setUp([calling("pay")], { tools }, { store: faulty(life.store, disks.holder), sweepMs: false });
  await holder.start("go", { runId: "r", session: "s" });
  await pass(10_000);
  const other = await setUp(script, { tools }, { store: faulty(store, disks.other) });
  const allowRetry = async () => {
    const [{ id }] = await other.runtime.interrupts();
    await other.runtime.answer(id, { type: "not-happened" });
  };
  const length = async () => (await store.head("s")).seq;
  const question = async () => (await other.runtime.interrupts())[0]?.message;
  return { ...other, disks, life, pay, allowRetry, length, question };
}

const sayingNo = { reconcile: () => ({ happened: false }), settleMs: 0 };

it.each([
  ["paused", () => {}],
  ["cancelled", (runtime) => runtime.cancel("r")],
])("stores nothing more while a write hangs and its run is %s", async (_, meanwhile) => {
  const { runtime, length } = await hung();
  await meanwhile(runtime);
  await pass(5000);
  const before = await length();
  await pass(600_000);
  expect(await length()).toBe(before);
});

it("holds back a retry that is allowed long after the last heartbeat, then asks again and goes quiet", async () => {
  const { pay, allowRetry, length, question } = await hung();
  await pass(300_000);
  await allowRetry();
  await pass(90_000);
  expect([pay.mock.calls.length, await question()]).toEqual([1, expect.stringMatching(/still running/)]);
  const before = await length();
  await pass(120_000);
  expect(await length()).toBe(before);
});

it.each([
  ["the run is resumed", ({ runtime }) => runtime.resume("r"), ["ok"]],
  [
    "a later run asks for it",
    ({ runtime, start }) => runtime.cancel("r").then(() => start("again", { session: "s" })),
    [calling("pay"), "ok"],
  ],
])("takes reconcile's no only once the attempt's process has died, when %s", async (_, ask, script) => {
  const [alive, dead] = [await hung(sayingNo, script), await hung(sayingNo, script)];
  await dead.life.kill();
  await pass(70_000);
  for (const world of [alive, dead]) await ask(world);
  await pass(65_000);
  expect([alive.pay.mock.calls.length, dead.pay.mock.calls.length]).toEqual([1, 2]);
});

it("holds back a retry although an outage has stopped the heartbeats", async () => {
  const { disks, pay, allowRetry } = await hung();
  await allowRetry();
  await pass(2100);
  for (const disk of Object.values(disks)) disk.outage = "full";
  await pass(20_000);
  // The store works again for the waiting driver a little sooner than for the attempt's process.
  disks.other.outage = undefined;
  await pass(1500);
  disks.holder.outage = undefined;
  await pass(20_000);
  expect(pay).toHaveBeenCalledOnce();
});
