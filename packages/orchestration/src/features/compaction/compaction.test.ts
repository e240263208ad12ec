import { BelayError, textOf } from "@agent/contracts";
import { describe, expect, it } from "vitest";
import { crashEverywhere } from "../../crashes.fixture.ts";
import {
  calling,
  eventsOf,
  gate,
  scriptedModel,
  setUp,
  toolOf,
  transcript,
  untilAborted,
} from "../../harness.fixture.ts";
import { extending, isSummary, kilobyte, look, overflow, sizeOf, textIn, working } from "../../long-runs.fixture.ts";

const limits = { steps: 2_000 };
const small = { compactAtTokens: 4_000 };
const refund = toolOf("refund", "write", ({ n }) => `Refunded order ${n}.`);
const refundFirst = (n) => (n === 2 ? calling(["refund", 4711]) : calling(["look", n]));
const goal = "Check every order, and refund the broken lamp.";
const stepsOf = (model) => model.requests.filter((request) => !isSummary(request));

it.each([
  ["by default", undefined, 24_000],
  ["with a small threshold", { compactAtTokens: 8_000 }, 8_000],
  ["in a sliding window", { policy: "sliding", compactAtTokens: 8_000 }, 8_000],
])(
  "keeps 1,000 steps in a band %s, with the goal and an early refund, whatever the summariser says",
  async (_, context, most) => {
    const { run, model, runtime } = await setUp(working(1_000, { step: refundFirst }), {
      tools: [look, refund],
      limits,
      context,
    });
    const { output, session } = await run(goal);
    const requests = stepsOf(model);
    const sizes = requests.slice(200).map(sizeOf);
    expect([output, requests.length]).toEqual(["Done.", 1_001]);
    expect(Math.max(...sizes)).toBeLessThan(most);
    expect(Math.min(...sizes)).toBeGreaterThan(1_000);
    expect(extending(requests)).toBeGreaterThan(0.9);
    const last = transcript(requests.at(-1).messages);
    expect(last[0]).toBe(`user: ${goal}`);
    expect(last[1]).toContain('- done: refund {"n":4711} → Refunded order 4711.');
    expect(last.slice(-8).filter((line) => line.startsWith("result"))).toEqual(
      [997, 998, 999, 1_000].map((n) => `result: ${kilobyte(n)}`),
    );

    const whole = transcript(await runtime.history(session));
    expect([whole.length, whole[0], whole[6], whole.at(-2)]).toEqual([
      2_002,
      `user: ${goal}`,
      `result: ${kilobyte(3)}`,
      `result: ${kilobyte(1_000)}`,
    ]);
  },
);

it("stays flat when every step is a write, lists the one refund, and shelves the rest where the model can read them", async () => {
  const note = toolOf("note", "write", ({ n }) => kilobyte(n));
  const step = (n, request) => {
    if (n < 1_000) return n === 50 ? calling(["refund", 4711]) : calling(["note", n]);
    return {
      calls: [{ name: "read_artifact", input: { id: /and more: \d+ of note.*?"(a_\w+)/.exec(textIn(request))[1] } }],
    };
  };
  const { run, model } = await setUp(working(1_000, { step }), {
    tools: [note, refund],
    limits,
    context: { compactAtTokens: 8_000 },
  });
  await run(goal);
  expect(Math.max(...stepsOf(model).map(sizeOf))).toBeLessThan(9_500);
  expect(extending(stepsOf(model))).toBeGreaterThan(0.85);
  const last = transcript(model.requests.at(-1).messages);
  expect(last[1]).toContain('done: refund {"n":4711}');
  expect(last.at(-1)).toMatch(/^result: Earlier ones are in the artifact "a_\w+"\.\n- done: note/);
});

it("carries writes that are denied, pending or unknown, and then what became of them", async () => {
  const pay = toolOf("pay", "write", () => "Paid.", { needsApproval: true });
  const ship = toolOf("ship", "write", () => Promise.reject(new Error("The line dropped.")));
  const script = (request) => {
    const last = request.messages.at(-1);
    const [, tool, n] = /^(pay|ship|look) (\d+)$/.exec(textOf(last.content)) ?? [];
    return tool ? calling([tool, Number(n)]) : "Noted.";
  };
  const { run, runtime, model } = await setUp(script, {
    tools: [pay, ship, look],
    context: { compactAtTokens: 1_500, summarize: "rules", keepRecent: 1 },
  });
  const say = (text) => run(text, { session: "s" });
  const chat = async () => {
    for (let n = 0; n < 12; n++) await say(`look ${n}`);
    return textOf(model.requests.at(-1).messages.find(({ content }) => /left out/.test(textOf(content))).content);
  };
  await (await runtime.answer((await say("pay 1")).interrupts[0].id, { type: "deny", reason: "Too much." })).outcome();
  await say("ship 2");
  const { interrupts } = await say("pay 3");
  expect(await chat()).toMatch(
    /began with: pay 1.*denied: pay \{"n":1\}.*Too much.*pending, with callId "\w+": pay \{"n":3\}.*unknown.*ship \{"n":2\}/s,
  );
  expect((await (await runtime.answer(interrupts[0].id, { type: "approve" })).outcome()).status).toBe("done");
  expect(await chat()).toMatch(/^(?!.*pending, with).*done: pay \{"n":3\} → Paid/s);
});

describe("a summary", () => {
  const fact = "The customer is called Ines, wants no emails, and has already been told that order 12 is delayed.";

  it("is written by a cheaper model, counts towards usage and cost, and is not streamed or taken for a step", async () => {
    const cheap = scriptedModel(() => ({ text: fact, usage: { inputTokens: 1_000, outputTokens: 0 } }), {
      id: "cheap",
      price: { inputPerMTok: 1, outputPerMTok: 1 },
    });
    const price = { inputPerMTok: 0, outputPerMTok: 0 };
    const { start, model } = await setUp(working(40), {
      tools: [look],
      price,
      limits: { steps: 41 },
      context: { ...small, summarize: "model", model: cheap },
    });
    const run = await start(goal);
    const texts = [];
    for await (const { type, data } of run.events()) if (type === "text.delta") texts.push(data.text);
    const count = cheap.requests.length;
    expect([count > 2, texts, model.requests.some(isSummary)]).toEqual([true, ["Done."], false]);
    expect((await run.outcome()).usage).toMatchObject({
      modelCalls: 41 + count,
      costUsd: expect.closeTo(count / 1_000),
    });
    expect(textIn(model.requests.at(-1))).toContain(fact);
    expect(textIn(cheap.requests[1])).toMatch(
      /current request:\\nCheck every.*previous summary:\\nThe customer.*Called look/,
    );
    expect((await eventsOf(run, "context.compacted"))[0]).toMatchObject({
      reason: "threshold",
      method: "model",
      summary: fact,
    });
  });

  it.each([
    ["rules", Array(6).fill("rules")],
    ["model", Array(6).fill("model")],
    ["hybrid", ["model", "rules", "rules", "rules", "model", "rules"]],
  ])("under %s is written by %j", async (summarize, methods) => {
    const run = await (
      await setUp(working(80, { summary: fact }), { tools: [look], limits, context: { ...small, summarize } })
    ).start();
    const events = (await eventsOf(run, "context.compacted")).slice(0, 6);
    expect(events.map(({ method }) => method)).toEqual(methods);
    expect(events[3].summary).toMatch(summarize === "rules" ? /Called look \{"n":\d+\} → Result/ : /Ines/);
  });

  it("under hybrid is a model's whenever a person's words are dropped", async () => {
    const { start } = await setUp((request) => (isSummary(request) ? fact : kilobyte(0)), { context: small });
    const methods = [];
    for (let n = 0; n < 50; n++)
      methods.push(
        ...(await eventsOf(await start(`Question ${n}`, { session: "s" }), "context.compacted")).map(
          ({ method }) => method,
        ),
      );
    expect(methods.slice(0, 3)).toEqual(["model", "model", "model"]);
  });

  it.each([
    ["fails", new BelayError("model_error", "Down.", { class: "transient" })],
    ["overflows", overflow()],
    ["is empty", ""],
    ["throws", new Error("Bug.")],
  ])("falls back to rules when it %s", async (_, summary) => {
    const run = await (await setUp(working(20, { summary }), { tools: [look], limits, context: small })).start();
    expect((await eventsOf(run, "context.compacted"))[0]).toMatchObject({
      method: "rules",
      error: {},
      summary: expect.stringContaining("Called look"),
    });
    expect((await run.outcome()).output).toBe("Done.");
  });

  it("fits its model's window, and is cut if it is too long", async () => {
    const tiny = { ...scriptedModel(() => "很长的总结。".repeat(9_000)), contextWindow: 1_000 };
    const { run, model } = await setUp(working(100), {
      tools: [look],
      limits,
      context: { compactAtTokens: 10_000, summarize: "model", model: tiny },
    });
    await run(goal);
    expect(Math.max(...tiny.requests.map(sizeOf))).toBeLessThan(650);
    expect(Math.max(...model.requests.map(sizeOf))).toBeLessThan(10_000);
  });

  it("is left to rules when the run could not afford it", async () => {
    const first = await setUp(working(20), { tools: [look], limits, context: small });
    await first.run();
    const modelCalls = first.model.requests.findIndex(isSummary) + 1;
    const { run, model } = await setUp(working(modelCalls - 1), {
      tools: [look],
      limits: { ...limits, modelCalls },
      context: small,
    });
    expect([(await run()).output, model.requests.some(isSummary)]).toEqual(["Done.", false]);
  });

  it("is aborted by cancelling, and the session goes on", async () => {
    const begun = gate();
    const script = working(14);
    let summaries = 0;
    const { start, run, runtime } = await setUp(
      (request, { signal }) => {
        if (!isSummary(request) || summaries++ > 0) return script(request);
        begun.open();
        return untilAborted(signal);
      },
      { tools: [look], limits, context: { compactAtTokens: 3_000 } },
    );
    const first = await start(goal, { session: "s" });
    await begun.opened;
    expect((await (await runtime.cancel(first.id)).outcome()).status).toBe("cancelled");
    expect((await run("Go on.", { session: "s" })).output).toBe("Done.");
  });
});

it("goes by the vendor's count where that is believable", async () => {
  const compactions = async (count) => {
    const step = (n, request) => ({
      ...calling(["look", n]),
      usage: { inputTokens: count(sizeOf(request)), outputTokens: 1 },
    });
    const run = await (
      await setUp(working(60, { step }), {
        tools: [look],
        limits,
        context: { compactAtTokens: 8_000, summarize: "rules" },
      })
    ).start();
    return (await eventsOf(run, "context.compacted")).length;
  };
  const [double, half, constant] = [
    await compactions((size) => size * 2),
    await compactions((size) => size / 2),
    await compactions(() => 10),
  ];
  expect([double > 4, half, constant]).toEqual([true, 1, 2]);
});

it("caps the threshold for a large window, and does not compact again and again around a large goal", async () => {
  const model = { ...scriptedModel(working(500)), contextWindow: 1_000_000 };
  await (await setUp([], { model, tools: [look], limits })).run();
  expect(Math.max(...model.requests.map(sizeOf))).toBeLessThan(100_000);
  const large = await setUp(working(100), { tools: [look], limits });
  await large.run(kilobyte(0).repeat(150));
  expect(extending(stepsOf(large.model))).toBeGreaterThan(0.9);
});

it("keeps an input's system message and the goal's image", async () => {
  const image = { type: "image", mediaType: "image/png", data: "AAAA" };
  const input = [
    { role: "system", content: "Answer in French." },
    { role: "user", content: [{ type: "text", text: goal }, image] },
  ];
  const { run, model } = await setUp(working(60), { tools: [look], limits, context: { compactAtTokens: 6_000 } });
  await run(input);
  expect(model.requests.at(-1).messages.slice(0, 2)).toMatchObject([{ role: "system" }, input[1]]);
  expect(model.requests.at(-1).messages.length).toBeLessThan(60);
});

it("repeats no write and no finished summary, wherever it crashes", async () => {
  const { crashes } = await crashEverywhere(() => {
    let refunds = 0;
    const model = scriptedModel(working(6, { step: refundFirst }));
    const tools = [look, toolOf("refund", "write", () => ++refunds)];
    return {
      agent: { name: "a", model, tools, context: { compactAtTokens: 850, keepRecent: 1, summarize: "model" } },
      input: goal,
      assert({ outcome, history }) {
        expect([outcome.output, refunds, history.length, model.requests.filter(isSummary).length]).toEqual([
          "Done.",
          1,
          14,
          2,
        ]);
        expect(textIn(model.requests.at(-1))).toContain("done: refund");
      },
    };
  });
  expect(crashes).toBeGreaterThan(40);
});

it("opens a long session from its snapshot and a short tail, and gives the same request without one", async () => {
  const { run, store, runtime } = await setUp(working(600), { tools: [look], limits, context: small });
  await run(goal, { session: "s" });
  await runtime.close();
  let longest = 0;
  const read = async (...args) => {
    const events = await store.read(...args);
    longest = Math.max(longest, events.length);
    return events;
  };
  const requestWith = async (view) => {
    const { start, model } = await setUp(() => new Error("Enough."), { tools: [look] }, { store: view });
    await (await start("More.", { session: "s" })).outcome();
    return transcript(model.requests[0].messages);
  };
  const cached = await requestWith({ ...store, read });
  expect([longest < 200, (await store.snapshot("s")).text.length < 30_000]).toEqual([true, true]);
  expect(await requestWith({ ...store, snapshot: async () => undefined })).toEqual([...cached, "user: More."]);
});
