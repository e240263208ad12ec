import { textOf } from "@agent/contracts";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  calling,
  eventsOf,
  fakeStore,
  propertyRuns,
  scriptedModel,
  setUp,
  toolOf,
  transcript,
} from "../../harness.fixture.ts";
import {
  extending,
  isSummary,
  kilobyte,
  look,
  overflow,
  refusingAbove,
  sizeOf,
  textIn,
  working,
} from "../../long-runs.fixture.ts";

const limits = { steps: 2_000 };
const goal = "Check every order, and refund the broken lamp.";
const stepsOf = (model) => model.requests.filter((request) => !isSummary(request));

describe("a window that replies state", () => {
  it("is journalled when it changes, and compaction keeps within it", async () => {
    const scripted = scriptedModel(working(40));
    const generate = async (...given) => ({
      ...(await scripted.generate(...given)),
      contextWindow: scripted.requests.length <= 30 ? 4_096 : 64_000,
    });
    const store = fakeStore();
    const { run } = await setUp([], { model: { ...scripted, generate }, tools: [look], limits }, { store });
    expect((await run(goal, { session: "s" })).output).toBe("Done.");
    const sizes = scripted.requests.map(sizeOf);
    expect([Math.max(...sizes.slice(0, 30)) < 4_096 * 0.8, sizes.at(-1) > 4_096]).toEqual([true, true]);
    const journal = JSON.stringify(await store.read("s", 0));
    expect(journal.match(/(?<=window\\?":)\d+/g)).toEqual(["4096", "64000"]);
  });
});

describe("an overflow", () => {
  it.each([true, false])(
    "compacts below the threshold, and the window is learnt for good (stated: %s)",
    async (isStated) => {
      const store = fakeStore();
      const agent = { tools: [look], limits, retry: { attempts: 1 } };
      const first = await setUp(refusingAbove(5_000, working(60), isStated), agent, { store });
      const run = await first.start(goal, { session: "s" });
      expect([(await eventsOf(run, "model.failed")).length, (await run.outcome()).output]).toEqual([1, "Done."]);
      expect((await eventsOf(run, "context.compacted"))[0].reason).toBe("overflow");
      await first.runtime.close();

      const second = await setUp(refusingAbove(5_000, working(60), isStated), agent, { store });
      expect(await eventsOf(await second.start("More.", { session: "s" }), "model.failed")).toEqual([]);
      await second.runtime.close();
    },
  );

  it("teaches the window to the process's other sessions", async () => {
    let script = working(30);
    const { run, start } = await setUp(
      refusingAbove(5_000, (request) => script(request), true),
      { tools: [look], limits },
    );
    await run();
    script = working(30);
    expect(await eventsOf(await start(), "model.failed")).toEqual([]);
  });

  it("cuts into the recent steps, and into the last one's results, which stay readable", async () => {
    const big = toolOf("big", "read", ({ n }) => `${kilobyte(n).repeat(15)}The end of ${n}.`);
    const step = (n, request) => {
      const id = /id \\"(a_\w+)/.exec(textIn(request))?.[1];
      return n === 1
        ? calling(["big", 1], ["big", 2])
        : { calls: [{ name: "read_artifact", input: { id, search: "the end" } }] };
    };
    const { run, model } = await setUp(refusingAbove(3_000, working(2, { step }), true), { tools: [big] });
    expect((await run(goal)).output).toBe("Done.");
    expect(transcript(model.requests.at(-1).messages).at(-1)).toMatch(/^result: At \d+: .*The end of 1\./);
  });

  it("fails the run when the input alone is too long, or the policy keeps everything, and asks no more", async () => {
    const long = await setUp(() => overflow());
    expect([(await long.run(kilobyte(0).repeat(50))).error.code, long.model.requests.length]).toEqual([
      "context_overflow",
      1,
    ]);
    const keeper = await setUp(refusingAbove(5_000, working(60), true), {
      tools: [look],
      limits,
      context: "everything",
    });
    expect([(await keeper.run()).error.code, extending(keeper.model.requests)]).toEqual(["context_overflow", 1]);
  });

  it("that never stops ends the run after a few tries", async () => {
    const { run, model } = await setUp(working(100, { step: (n) => (n < 60 ? calling(["look", n]) : overflow()) }), {
      tools: [look],
      limits,
    });
    expect((await run()).error.code).toBe("context_overflow");
    expect(model.requests.length).toBeLessThan(70);
  });

  it("leaves every request valid and the goal in view, whatever the sizes", async () => {
    const step = fc.array(fc.integer({ min: 1, max: 25_000 }), { minLength: 1, maxLength: 4 });
    const options = fc.record({
      window: fc.integer({ min: 1_500, max: 20_000 }),
      isStated: fc.boolean(),
      keepRecent: fc.nat(6),
      policy: fc.constantFrom("tiered", "sliding"),
    });
    const sized = toolOf("sized", "write", ({ n }) => (n % 2 ? "word " : "订单已发货").repeat(n / 5));
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 1, maxLength: 20 }),
      options,
      async (steps, { window, isStated, ...context }) => {
        const script = working(steps.length, {
          step: (n) => calling(...[...new Set(steps[n - 1])].map((size) => ["sized", size])),
        });
        const { run, model, runtime } = await setUp(refusingAbove(window, script, isStated), {
          tools: [sized],
          limits,
          context,
        });
        const outcome = await run(goal);
        expect(outcome).toMatchObject({ output: "Done." });
        model.assertDone();
        for (const { messages } of stepsOf(model)) expect(transcript(messages.slice(0, 2))).toContain(`user: ${goal}`);
        expect(await runtime.history(outcome.session)).toHaveLength(steps.length * 2 + 2);
        await runtime.close();
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 4 * propertyRuns });
  });
});

const session = "s";
const image = { type: "image", mediaType: "image/png", data: "aGk=" };
const payOrTalk = (reply) => (request) =>
  !isSummary(request) && textOf(request.messages.at(-1).content).startsWith("pay") ? calling(["pay", 1]) : reply;
const approve = async (runtime, { interrupts }) =>
  (await runtime.answer(interrupts[0].id, { type: "approve" })).outcome();

it.each([
  ["a text", [{ type: "text", text: kilobyte(1).repeat(60) }]],
  ["images", [{ type: "text", text: "Look." }, ...Array(20).fill(image)]],
])("goes on after an input that was too large by %s", async (_, content) => {
  const { run, model } = await setUp(refusingAbove(8_000, () => "Hi.", true));
  expect((await run([{ role: "user", content }], { session })).error.code).toBe("context_overflow");
  expect((await run("Sorry, just say hi.", { session })).output).toBe("Hi.");
  expect(textIn(model.requests.at(-1))).toContain("Sorry, just say hi.");
});

it("cuts a late result that does not fit to an artifact", async () => {
  const pay = toolOf("pay", "write", () => kilobyte(1).repeat(18), { needsApproval: true });
  const { run, runtime, model } = await setUp(refusingAbove(4_000, payOrTalk("Fine."), true), { tools: [pay] });
  const paused = await run("pay", { session });
  await run("Hello.", { session });
  expect((await approve(runtime, paused)).output).toBe("Fine.");
  const id = /The earlier pay call.*id \\"(a_\w+)/.exec(textIn(model.requests.at(-1)))[1];
  expect(await runtime.artifact(session, id)).toContain(kilobyte(1).repeat(18));
});

it("cuts recalled memories that do not fit", async () => {
  const { run, runtime, model } = await setUp(
    refusingAbove(8_000, () => "On its way.", true),
    { memory: { recall: 5 } },
  );
  for (let n = 0; n < 5; n++) await runtime.memory().store(kilobyte(n).repeat(9));
  expect((await run("Where is the lamp?")).output).toBe("On its way.");
  expect(textIn(model.requests.at(-1))).toMatch(/Memories from earlier.*Only the first.*Where is the lamp/);
});

it.each(["tiered", "sliding"])(
  "gives a paused run its whole goal back after newer ones compacted by %s",
  async (policy) => {
    const pay = toolOf("pay", "write", () => "Paid.", { needsApproval: true });
    const goal = `pay ${kilobyte(0).repeat(3)}and then email Bob.`;
    const { run, runtime, model } = await setUp(payOrTalk(kilobyte(1)), {
      tools: [pay],
      context: { policy, compactAtTokens: 4_000 },
    });
    await run("Hello.", { session });
    const paused = await run([{ role: "user", content: [{ type: "text", text: goal }, image] }], { session });
    for (let n = 0; n < 40; n++) await run(`Turn ${n}.`, { session });
    expect(textIn(model.requests.at(-1))).not.toContain("email Bob");
    await approve(runtime, paused);
    const stating = model.requests.at(-1).messages.filter(({ content }) => textOf(content).endsWith(goal));
    expect(stating.map(({ content }) => content[1])).toEqual([image]);
  },
);

it("pays for no summary at every step when the goal fills the window", async () => {
  const script = refusingAbove(8_000, working(30), true);
  const { run, model } = await setUp(script, { tools: [look], context: { summarize: "model" }, limits: { steps: 99 } });
  expect((await run(kilobyte(0).repeat(25))).output).toBe("Done.");
  expect(sizeOf(model.requests[0])).toBeGreaterThan(6_400);
  expect(model.requests.filter(isSummary)).toEqual([]);
});
