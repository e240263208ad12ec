import { describe, expect, it, vi } from "vitest";
import { faulty } from "../faulty-store.fixture.ts";
import {
  calling,
  clock,
  collect,
  fakeStore,
  flow,
  gate,
  launch,
  pass,
  settle,
  setUp,
  toolOf,
  transcript,
} from "../harness.fixture.ts";

const hour = 3_600_000;

/** A run whose tool has been called and has yet to return, on a store whose faults the test chooses. */
async function midCall(effect = "write", faultFor = undefined) {
  clock({ skipsWaits: false });
  const [store, disk, bank, logger] = [fakeStore(), {}, gate(), { debug() {}, info() {}, warn() {}, error: vi.fn() }];
  const pay = vi.fn(() => bank.opened);
  const tools = [toolOf("pay", effect, pay, { timeoutMs: 2 * hour })];
  const view = faulty(store, disk, faultFor);
  const append = vi.spyOn(view, "append");
  const world = await setUp([calling("pay"), "ok"], { tools }, { store: view, logger, sweepMs: false });
  const run = await world.start("go", { runId: "r", session: "s" });
  await settle();
  const types = async () => (await store.read("s", 0)).map((text) => JSON.parse(text).type);
  return { ...world, store, disk, bank, logger, pay, tools, append, run, types };
}

describe.each(["full", "down"])("while the store is %s", (outage) => {
  it.each(["write", "read"])("keeps the result of a %s past its lease, and goes on by itself", async (effect) => {
    const { disk, bank, run, pay, runtime, types, append, logger } = await midCall(effect);
    disk.outage = outage;
    bank.open("receipt 1");
    append.mockClear();
    await pass(60_000);
    expect(append.mock.calls.length).toBeLessThan(70);
    expect(logger.error.mock.calls.length).toBeOneOf([2, 3]);
    disk.outage = undefined;
    await pass(1000);
    expect([(await run.info()).status, pay.mock.calls.length]).toEqual(["done", 1]);
    expect(transcript(await runtime.history("s"))).toContain("result: receipt 1");
    expect(await types()).not.toContain("run.recovered");
  });

  it("leaves a waiter waiting through a short outage, and names the run to one who waits through a long one", async () => {
    const { disk, bank, run } = await midCall();
    const onError = vi.fn();
    for (const waiting of [run.outcome(), collect(run.events())]) waiting.catch(onError);
    await settle();
    disk.outage = outage;
    bank.open("receipt 1");
    await pass(9000);
    expect(onError).not.toHaveBeenCalled();
    await pass(2000);
    const code = outage === "full" ? "store_full" : "store_unreachable";
    const named = { code, runId: "r", session: "s", message: expect.stringContaining("Run r is stored") };
    expect(onError.mock.calls).toMatchObject([[named], [named]]);
  });

  it("closes without waiting, and still stores a write's result if the process lives on", async () => {
    const { disk, bank, runtime, types } = await midCall();
    disk.outage = outage;
    bank.open("receipt 1");
    await pass(5000);
    await runtime.close();
    await pass(5000);
    disk.outage = undefined;
    await pass(1000);
    expect((await types()).at(-1)).toBe("tool.late");
  });

  it("refuses a new run, and stores nothing of it", async () => {
    const { disk, bank, start, store } = await midCall();
    disk.outage = outage;
    const error = await start("another").catch((error) => error);
    disk.outage = undefined;
    bank.open("receipt 1");
    await pass(5000);
    expect([error.code, error.runId]).toEqual([expect.stringMatching(/^store_/), undefined]);
    expect(await store.runs({ limit: 10 })).toHaveLength(1);
  });
});

it("keeps a model's reply, and starts the write that it asks for only once the intent is stored", async () => {
  clock({ skipsWaits: false });
  const [disk, reply, pay] = [{}, gate(), vi.fn()];
  const script = [() => reply.opened, "ok"];
  const { start, model } = await setUp(
    script,
    { tools: [toolOf("pay", "write", pay)] },
    { store: faulty(fakeStore(), disk) },
  );
  const run = await start();
  await settle();
  disk.outage = "full";
  reply.open(calling("pay"));
  await pass(20_000);
  expect(pay).not.toHaveBeenCalled();
  disk.outage = undefined;
  await pass(1000);
  expect([(await run.info()).status, pay.mock.calls.length, model.requests.length]).toEqual(["done", 1, 2]);
});

it("keeps the result of a flow's step", async () => {
  clock({ skipsWaits: false });
  const [disk, bank] = [{}, gate()];
  const work = vi.fn(() => bank.opened);
  const paying = flow({ name: "paying", run: (_, ctx) => ctx.step("pay", work) });
  const run = await (await launch(paying, { store: faulty(fakeStore(), disk) })).start();
  await settle();
  disk.outage = "down";
  bank.open("receipt 1");
  await pass(20_000);
  disk.outage = undefined;
  await pass(1000);
  expect([await run.info(), work.mock.calls.length]).toMatchObject([{ status: "done", output: "receipt 1" }, 1]);
});

it("settles the outcome that another process has meanwhile marked unknown", async () => {
  const { disk, bank, store, tools, pay } = await midCall();
  disk.outage = "down";
  bank.open("receipt 1");
  await pass(5000);
  const other = await setUp(["ok"], { tools }, { store });
  const taken = await other.runtime.resume("r");
  await pass(20_000);
  expect((await taken.info()).interrupts).toMatchObject([{ kind: "unknown-outcome" }]);
  disk.outage = undefined;
  await pass(3000);
  expect([(await taken.info()).status, pay.mock.calls.length]).toEqual(["done", 1]);
  expect(transcript(await other.runtime.history("s"))).toContain("result: receipt 1");
});

it("closes in bounded time when the store never answers", async () => {
  const { bank, runtime, append } = await midCall();
  append.mockReturnValue(gate().opened);
  bank.open("receipt 1");
  await settle();
  const onClosed = vi.fn();
  void runtime.close().then(onClosed);
  await pass(15_000);
  expect(onClosed).toHaveBeenCalled();
});

describe("a commit whose answer does not come", () => {
  /** Gives the fault to the first batch that holds this type of event. */
  const once = (type, fault) => {
    const faults = [fault];
    return ({ events }) => (events.join().includes(`"${type}"`) ? faults.pop() : undefined);
  };

  it.each(
    ["tool.started", "tool.finished"].flatMap((type) =>
      ["failed", "lost", "lost, then down", "delayed"].map((fault) => [type, fault]),
    ),
  )("stores %s once when its append is %s", async (type, fault) => {
    const { disk, bank, run, pay, types } = await midCall("write", once(type, fault));
    bank.open("receipt 1");
    await pass(5000);
    disk.outage = undefined;
    await pass(1000);
    expect([(await run.info()).status, pay.mock.calls.length]).toEqual(["done", 1]);
    expect((await types()).filter((one) => /^tool\.|recovered/.test(one))).toEqual([
      "tool.prepared",
      "tool.started",
      "tool.finished",
    ]);
  });

  it("starts a run that turns out to be stored", async () => {
    const { run, store } = await setUp(["ok"], {}, { store: faulty(fakeStore(), {}, once("run.queued", "lost")) });
    expect((await run()).status).toBe("done");
    expect(await store.runs({ limit: 10 })).toHaveLength(1);
  });

  it.each(["lost, then down", "delayed"])(
    "names a run that may be stored, which can be started again: %s",
    async (fault) => {
      const disk = {};
      const { run, start, store } = await setUp(
        ["ok"],
        {},
        { store: faulty(fakeStore(), disk, once("run.queued", fault)) },
      );
      const { code, runId, session, message } = await start("go").catch((error) => error);
      expect([code, message]).toEqual(["commit_unknown", expect.stringContaining(`Run ${runId} may have started`)]);
      disk.outage = undefined;
      expect(await run("go", { runId, session })).toMatchObject({ runId, status: "done" });
      expect(await store.runs({ limit: 10 })).toHaveLength(1);
    },
  );
});

it("names the run in the errors of its handle, and of commands on it", async () => {
  const disk = {};
  const tools = [toolOf("pay", "write", vi.fn(), { needsApproval: true })];
  const { start, runtime } = await setUp([calling("pay")], { tools }, { store: faulty(fakeStore(), disk) });
  const run = await start("go", { runId: "r", session: "s" });
  const [{ id }] = (await run.outcome()).interrupts;
  const expectNamed = (code, ...calls) =>
    Promise.all(calls.map((call) => expect(call).rejects.toMatchObject({ code, runId: "r", session: "s" })));
  disk.outage = "full";
  const commands = [
    runtime.answer(id, { type: "approve" }),
    runtime.cancel("r"),
    runtime.resume("r", { limits: { steps: 9 } }),
  ];
  await expectNamed("store_full", ...commands);
  disk.outage = "down";
  await expectNamed(
    "store_unreachable",
    run.info(),
    run.explain(),
    run.request(1),
    run.outcome(),
    collect(run.events()),
  );
  await runtime.close();
  await expectNamed("closed", run.outcome());
});
