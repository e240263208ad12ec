import { BelayError } from "@agent/contracts";
import { describe, expect, it, vi } from "vitest";
import {
  agent,
  bossOf,
  calling,
  clock,
  fakeStore,
  gate,
  launch,
  mortal,
  pass,
  saying,
  scriptedModel,
  settle,
  setUp,
  taking,
  toolOf,
  untilAborted,
} from "../../harness.fixture.ts";

const look = toolOf("look", "read", ({ n }) => (n === 0 ? Promise.reject(new Error("no such row")) : `saw ${n}`));
const pay = toolOf("pay", "write", () => "paid", { needsApproval: true });
const usage = { inputTokens: 100, outputTokens: 10 };
const price = { inputPerMTok: 1, outputPerMTok: 10 };

it("totals runs by agent, model and tool", async () => {
  const script = [
    { ...calling(["look", 1], ["look", 0], "w"), usage },
    { text: "bye", usage },
    new BelayError("bad_key", "No.", { class: "fatal" }),
    { ...calling("pay"), usage },
  ];
  script[0].calls[2].input = { task: "dig" };
  const scripted = scriptedModel(script, { id: "big", price });
  const generate = async (...args) => ({ ...(await scripted.generate(...args)), modelVersion: "big-1" });
  const model = { ...scripted, generate };
  const { runtime, run } = await launch(
    agent({ name: "boss", model, tools: [look, pay, saying("w", "ready").asTool()] }),
  );
  expect(await runtime.stats()).toMatchObject({ runs: 0, completionRate: null, latencyMs: null });
  for (const scope of ["x", "x", "y"]) await run("go", { scope });

  const stats = await runtime.stats();
  expect(stats).toMatchObject({
    runs: 3,
    done: 1,
    failed: 1,
    paused: 1,
    completionRate: 1 / 3,
    meanSteps: 1,
    inputTokens: 300,
    modelCalls: 5,
  });
  expect(stats.costUsd).toBeCloseTo(0.0006);
  expect(stats.agents).toMatchObject([
    { agent: "boss", runs: 3, modelCalls: 4 },
    { agent: "w", runs: 1, unpriced: 1 },
  ]);
  expect(stats.models).toMatchObject([
    { model: "scripted/big", versions: ["big-1"], failed: 1 },
    { model: "scripted/model" },
  ]);
  expect(stats.tools).toMatchObject([
    { tool: "look", calls: 2, ok: 1, failed: 1, successRate: 0.5 },
    { tool: "pay", calls: 1, successRate: null, durationMs: null },
    { tool: "w", ok: 1 },
  ]);
  expect((await runtime.stats({ scope: "y" })).runs).toBe(1);
  expect((await runtime.stats({ agent: "w" })).runs).toBe(0);
});

it("gives latency percentiles by nearest rank, of the runs since a time", async () => {
  const waiting = ({ messages }) => taking(Number(messages.at(-1).content[0].text)).then(() => "ok");
  const { runtime, run } = await setUp(waiting, {}, { sweepMs: false });
  for (let ms = 10; ms <= 100; ms += 10) await run(String(ms));
  expect((await runtime.stats()).latencyMs).toEqual({ p50: 50, p90: 90, p99: 100 });
  expect((await runtime.stats({ withinMs: 190 })).runs).toBe(2);
  expect((await runtime.stats({ withinMs: 600, periods: 3 })).periods.map(({ runs }) => runs)).toEqual([5, 3, 2]);
  expect(await runtime.stats({ limit: 1 })).toMatchObject({ runs: 1, isPartial: true, latencyMs: { p50: 100 } });
});

it("counts a run that is still going as not completed, and a stopped model call as no failure", async () => {
  const { runtime, run, start } = await setUp(["ok", (_, { signal }) => untilAborted(signal)], {}, { sweepMs: false });
  await run();
  const going = await start("go", { session: "s" });
  const queued = await start("go", { session: "s" });
  await settle();
  expect(await runtime.stats()).toMatchObject({ runs: 3, done: 1, running: 1, queued: 1, completionRate: 1 / 3 });
  for (const one of [queued, going]) await (await runtime.cancel(one.id)).outcome();
  expect(await runtime.stats()).toMatchObject({ cancelled: 2, models: [{ modelCalls: 2, failed: 0 }] });
});

it("adds what a guard spent to its agent, and to no model", async () => {
  const onInput = (_, { charge }) => charge({ inputTokens: 7, outputTokens: 1, costUsd: 0.5 });
  const { runtime, run } = await setUp(
    [{ text: "ok", usage }],
    { price },
    { middleware: [{ name: "judge", onInput }] },
  );
  const { inputTokens, costUsd } = (await run()).usage;
  const spent = { inputTokens, costUsd, modelCalls: 1 };
  expect(inputTokens).toBe(107);
  expect(await runtime.stats()).toMatchObject({ ...spent, agents: [spent], models: [{ inputTokens: 100 }] });
});

describe("a tool's success rate", () => {
  /** The first call works. The next `hangs` attempts do not end in time. */
  async function afterTimeout(effect, { hangs = 1, ...options } = {}) {
    const late = gate();
    let attempts = 0;
    const execute = () => (++attempts > 1 && attempts <= 1 + hangs ? late.opened.then(() => "late") : "done");
    const tools = [toolOf("t", effect, execute, { timeoutMs: 500, ...options })];
    const { runtime, run } = await setUp([calling("t"), "ok", calling("t"), "ok"], { tools });
    await run();
    const outcome = await run();
    return { runtime, outcome, late, totals: async () => (await runtime.stats()).tools[0] };
  }

  it.each([
    ["nobody has answered", () => {}, { ok: 1, unknown: 1 }],
    ["its run is cancelled", ({ runtime, outcome }) => runtime.cancel(outcome.runId), { ok: 1, unknown: 1 }],
    ["its result comes late", ({ late }) => late.open(), { ok: 2, unknown: 0 }],
    [
      "a person says that it happened",
      ({ runtime, outcome }) => runtime.answer(outcome.interrupts[0].id, { type: "happened" }),
      { ok: 2, unknown: 0 },
    ],
  ])("counts a write that timed out against it, when %s", async (_, then, counts) => {
    const timedOut = await afterTimeout("write");
    await then(timedOut);
    await pass(1000);
    const totals = await timedOut.totals();
    expect(totals).toMatchObject({ calls: 2, timedOut: 1, successRate: 0.5, ...counts });
    expect(totals.durationMs.p99).toBeGreaterThanOrEqual(500);
  });

  it.each(["read", "idempotent"])(
    "counts a call (%s) that timed out, whether or not a retry worked",
    async (effect) => {
      const half = { calls: 2, timedOut: 1, successRate: 0.5 };
      expect(await (await afterTimeout(effect)).totals()).toMatchObject({ ...half, ok: 2 });
      expect(await (await afterTimeout(effect, { hangs: 99 })).totals()).toMatchObject({ ...half, failed: 1 });
    },
  );

  it("counts an error that ended the run", async () => {
    const tools = [toolOf("t", "read", () => Promise.reject(new BelayError("bad_key", "No.", { class: "fatal" })))];
    const { runtime, run } = await setUp([calling("t")], { tools });
    expect((await run()).status).toBe("failed");
    expect((await runtime.stats()).tools).toMatchObject([{ failed: 1, timedOut: 0, successRate: 0 }]);
  });

  it("counts a write that a crash left unknown", async () => {
    clock({ skipsWaits: false });
    const store = fakeStore();
    const life = mortal(store);
    const tools = [toolOf("t", "write", () => gate().opened)];
    await (await setUp([calling("t")], { tools }, { store: life.store, sweepMs: false })).start();
    await settle();
    await life.kill();
    const { runtime } = await setUp([], { tools }, { store });
    await pass(60_000);
    expect((await runtime.stats()).tools).toMatchObject([{ unknown: 1, timedOut: 0, successRate: 0 }]);
  });
});

describe("after a handoff", () => {
  const handing = (name, to) => saying(name, { calls: [{ name: `transfer_to_${to.name}` }] }, { handoffs: [to] });

  it.each(["this release", "an earlier release"])("every agent has the run that %s stored", async (release) => {
    const store = fakeStore();
    const { runtime, run } = await launch([handing("a", handing("b", saying("c", "bye"))), saying("d", "hi")], {
      store,
    });
    await (await runtime.start("d", "go", { session: "s" })).outcome();
    const { runId } = await run("go", { session: "s" });
    await (await runtime.start("d", "go", { session: "s" })).outcome();
    if (release !== "this release") {
      const runs = store.runs.bind(store);
      const asBefore = (row) => ({ ...row, json: JSON.stringify({ ...JSON.parse(row.json), agents: undefined }) });
      store.runs = async (query) => (await runs(query)).map(asBefore);
    }

    for (const agent of ["a", "b", "c"]) {
      expect(await runtime.runs({ agent })).toMatchObject([{ runId }]);
      const { runs, agents } = await runtime.stats({ agent });
      expect([runs, agents]).toMatchObject([1, Array(3).fill({ runs: 1, done: 1, modelCalls: 1 })]);
    }
    expect((await runtime.stats({ agent: "d" })).runs).toBe(2);
    expect((await runtime.verify()).ok).toBe(true);
  });
});

describe("with a sample", () => {
  it.each([undefined, "s"])("counts every run, and reads only the sample's events (session: %s)", async (session) => {
    const refusal = new BelayError("bad_key", "No.", { class: "fatal" });
    const model = scriptedModel(() => (model.requests.length % 5 === 0 ? refusal : { text: "ok", usage }), { price });
    const { runtime, run, store } = await launch(agent({ name: "a", model }), { sweepMs: false });
    for (let count = 0; count < 40; count++) await Promise.all([run("go", { session }), pass(10)]);
    const read = vi.spyOn(store, "read");
    const counting = async (sample) => {
      read.mockClear();
      const stats = await runtime.stats({ withinMs: 1000, periods: 4, sample });
      return { stats, events: (await Promise.all(read.mock.results.map(({ value }) => value))).flat().length };
    };
    const [whole, sampled] = [await counting(), await counting(4)];
    const counts = ({ meanSteps, latencyMs, costUsd, agents, models, tools, sampled, periods = [], ...rest }) => [
      { ...rest, costUsd: costUsd.toFixed(9) },
      periods.map(counts),
    ];
    expect(whole.stats).toMatchObject({ runs: 40, failed: 8, inputTokens: 3200 });
    expect(counts(sampled.stats)).toEqual(counts(whole.stats));
    expect(sampled.stats).toMatchObject({ sampled: 4, agents: [{ runs: 4 }], models: [{ modelCalls: 4 }] });
    expect(sampled.events).toBeLessThan(whole.events / 8);
    expect((await counting(40)).stats).toEqual(whole.stats);
  });

  it("counts what children have spent", async () => {
    const worker = saying("w", { text: "ready", usage });
    const { runtime, run } = await launch(bossOf([worker]));
    for (let count = 0; count < 3; count++) await run();
    const { modelCalls, inputTokens } = await runtime.stats();
    expect(await runtime.stats({ sample: 1 })).toMatchObject({ runs: 3, sampled: 1, modelCalls, inputTokens });
  });
});
