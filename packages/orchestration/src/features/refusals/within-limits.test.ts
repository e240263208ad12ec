import { describe, expect, it } from "vitest";
import { agent, checked, launch, pipeline, scriptedModel, taking, toolOf } from "../../harness.fixture.ts";
import { counted, errorOf, expectWithin, image, price, session, text, textIn } from "./vendor.fixture.ts";

const pages = Array.from({ length: 12 }, (_, n) => n);

/**
 * A session of twelve turns with an image each. After them, `vendor` says what is refused, and with which code. Each
 * request takes `vendor.ms`. With `callsTool`, each turn takes two steps.
 */
async function afterTwelvePages(limits, { callsTool = false, wrap = (one) => one } = {}) {
  const vendor = { code: "request_refused", refuses: /$^/, passing: 0, ms: 100 };
  const reply = async (request) => {
    await taking(vendor.ms);
    if (vendor.passing-- > 0 || vendor.refuses.test(textIn(request))) return errorOf(vendor.code);
    const calls = callsTool && request.messages.at(-1).role === "user";
    return counted(calls ? { calls: [{ name: "look" }] } : "Fine.", request);
  };
  const model = scriptedModel(reply, { price });
  const tools = [toolOf("look", "read", () => "Seen.")];
  const definition = wrap(agent({ name: "a", model, tools, limits, context: "everything" }));
  const { run, resume, runtime } = await launch(definition);
  const say = async (input) => {
    const outcome = await run(input, session);
    expectWithin(limits, outcome);
    return outcome;
  };
  for (const n of pages) expect((await say([text(`<page ${n}>`), image(`<image ${n}>`)])).status).toBe("done");
  /** One letter for each of so many turns: "d" for done, and "f" for failed. */
  const turns = async (count) => {
    let letters = "";
    while (letters.length < count) letters += (await say("hello")).status[0];
    return letters;
  };
  const missing = () =>
    pages.flatMap((n) => [`<page ${n}>`, `<image ${n}>`]).filter((one) => !textIn(model.requests.at(-1)).includes(one));
  return { vendor, model, say, resume, turns, missing, replay: (outcome) => checked(runtime, outcome, definition) };
}

const roomy = [{ modelCalls: 2 }, { modelCalls: 3 }, { modelCalls: 5 }, { durationMs: 350 }, { durationMs: 600 }];
const sized = [{ tokens: 40_000 }, { tokens: 22_000 }, { costUsd: 0.022 }];

describe.each([...roomy, ...sized])("under %o", (limits) => {
  it.each([
    ["<image 3>", "request_refused", /^d+$/],
    ["<page 3>", "request_refused", /^fd+$/],
    ["<image 3>", "model_not_found", /^fd+$/],
    ["<image 3>", "model_error", /^fd+$/],
  ])("%s that meets %s costs one turn at most, and in the end only itself", async (piece, code, expected) => {
    const { vendor, model, turns, missing } = await afterTwelvePages(limits);
    Object.assign(vendor, { refuses: new RegExp(piece), code });
    expect(await turns(12)).toMatch(expected);
    const count = model.requests.length;
    expect([await turns(1), model.requests.length - count, missing()]).toEqual(["d", 1, [piece]]);
  });

  it("what meets a filter costs one turn", async () => {
    const { vendor, turns } = await afterTwelvePages(limits);
    Object.assign(vendor, { refuses: /<page 3>/, code: "content_filtered" });
    expect(await turns(8)).toMatch(/^fd+$/);
  });
});

it.each(["request_refused", "content_filtered", "model_error", "context_overflow"])(
  "goes on after %s with one request a run",
  async (code) => {
    const { vendor, turns, missing } = await afterTwelvePages({ modelCalls: 1 });
    Object.assign(vendor, { refuses: /<image 3>/, code });
    expect(await turns(8)).toMatch(/^f.{4}ddd$/);
    if (code !== "content_filtered") expect(missing().join()).not.toContain("page");
  },
);

describe.each([{ modelCalls: 1 }, { modelCalls: 2 }, { modelCalls: 5 }, { durationMs: 250 }])("under %o", (limits) => {
  it.each(["request_refused", "model_error"])("%s that passes takes nothing out", async (code) => {
    const { vendor, turns, missing } = await afterTwelvePages(limits);
    for (const passing of [1, 2, 3, 6]) {
      Object.assign(vendor, { passing, code });
      expect([await turns(passing + 3), missing()]).toEqual([expect.stringMatching(/ddd$/), []]);
    }
  });
});

it.each([2, 3, 5])("leaves room for a turn of two steps under %i calls", async (modelCalls) => {
  for (const refuses of [/<image 3>/, /<page 3>/]) {
    const { vendor, turns } = await afterTwelvePages({ modelCalls }, { callsTool: true });
    vendor.refuses = refuses;
    // With no call to spare, the whole history is not left out for good until a turn has confirmed the refusal.
    expect(await turns(10)).toMatch(modelCalls === 2 && refuses.test("<page 3>") ? /^f{2,3}d+$/ : /^f?d+$/);
  }
});

it("keeps the history through passing refusals, even with no call to spare", async () => {
  const { vendor, turns, missing } = await afterTwelvePages({ modelCalls: 2 }, { callsTool: true });
  vendor.passing = 3;
  expect([await turns(5), missing()]).toEqual([expect.stringMatching(/ddd$/), []]);
});

it("replays each run of a search that takes several", async () => {
  const { vendor, say, replay } = await afterTwelvePages({ modelCalls: 2 });
  vendor.refuses = /<image 3>/;
  for (const input of ["one", "two", "three", "four"]) expect((await replay(await say(input))).diff).toBeUndefined();
});

it("still reaches a fallback after a limit has stopped the retries of a later step", async () => {
  const first = scriptedModel(() =>
    first.requests.length > 1 ? errorOf("model_error") : { calls: [{ name: "look" }] },
  );
  const model = [first, scriptedModel(() => "Fine.", { id: "second" })];
  const tools = [toolOf("look", "read", () => "Seen.")];
  const { run } = await launch({ name: "a", model, tools, retry: { attempts: 2 }, limits: { modelCalls: 3 } });
  expect((await run("one", session)).error.code).toBe("budget_exceeded");
  expect([(await run("two", session)).status, textIn(model[1].requests[0])]).toEqual([
    "done",
    expect.not.stringContaining("Left out"),
  ]);
});

it("ends the search in the next run if time runs out unforeseen", async () => {
  const { vendor, say, turns } = await afterTwelvePages({ durationMs: 1_000 });
  vendor.refuses = /<image 3>/;
  void taking(250).then(() => Object.assign(vendor, { ms: 900 }));
  expect((await say("hello")).error.message).toMatch(/durationMs=1000.*looking for an attachment.*error was: No\./);
  expect(await turns(3)).toBe("ddd");
});

it("goes on narrowing in a run that is resumed with more room", async () => {
  const { vendor, say, resume, missing } = await afterTwelvePages({ modelCalls: 2 }, { callsTool: true });
  vendor.refuses = /<image 3>/;
  const failed = await say("hello");
  expect([(await resume(failed, { limits: { modelCalls: 20 } })).status, missing()]).toEqual(["done", ["<image 3>"]]);
});

it("names the refusal when a limit stops the search, and resume goes on", async () => {
  const { vendor, say, resume, missing } = await afterTwelvePages({ modelCalls: 1 });
  vendor.refuses = /<image 3>/;
  const failed = await say("hello");
  expect(failed.error).toEqual({ code: "budget_exceeded", message: expect.stringMatching(/attachment.*was: No\./) });
  expect([(await resume(failed, { limits: { modelCalls: 20 } })).status, missing()]).toEqual(["done", ["<image 3>"]]);
});

it.each([1, 2])("goes on in a flow's next child under %i calls", async (modelCalls) => {
  const wrap = (one) => pipeline({ name: "line", agents: [one] });
  const { vendor, turns, missing } = await afterTwelvePages({ modelCalls }, { wrap });
  vendor.refuses = /<image 3>/;
  expect(await turns(12)).toMatch(modelCalls === 1 ? /^fdfd+$/ : /^d+$/);
  if (modelCalls === 2) expect(missing()).toEqual(["<image 3>"]);
});
