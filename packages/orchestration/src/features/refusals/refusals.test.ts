import { BelayError, cannotTakeTools, estimateMessages, nodesIn, partsOutput } from "@agent/contracts";
import { describe, expect, it } from "vitest";
import {
  agent,
  checked,
  eventsOf,
  fakeStore,
  launch,
  pipeline,
  scriptedModel,
  toolOf,
  using,
} from "../../harness.fixture.ts";
import { isSummary, kilobyte, refusingAbove } from "../../long-runs.fixture.ts";
import { errorOf, image, obeying, refusing, reversedIfMarked, session, text, textIn } from "./vendor.fixture.ts";

const any = { validate: (value) => ({ ok: true, value }) };

async function chat(model = refusing(), options = {}, runtimeOptions = {}) {
  const writes = [];
  const act = toolOf("act", "write", (input) => writes.push(input) && reversedIfMarked(input.gives ?? "Acted."), any);
  const definition = { name: "a", model, tools: [act], ...options };
  const launched = await launch(definition, runtimeOptions);
  const say = (input) => launched.run(input, session);
  const statuses = async (...inputs) => {
    const all = [];
    for (const input of inputs) all.push((await say(input)).status);
    return all.join(" ");
  };
  return { ...launched, definition, model, writes, say, statuses };
}

const codes = [
  ...["request_refused", "content_filtered", "unsupported_input", "invalid_request", "context_overflow"],
  ...["model_error", "model_not_found", "model_threw", "a_code_of_its_own"],
];

describe.each(codes)("under %s", (code) => {
  it("a bad attachment fails its turn, and later turns keep all else", async () => {
    const { model, statuses, runtime } = await chat(refusing(code));
    const bad = [text("Compare."), image("GOOD2"), image("BAD"), image("GOOD3")];
    expect(await statuses([text("I am Ann."), image("GOOD1")], bad, "hello")).toBe("done failed done");
    const count = model.requests.length;
    expect([await statuses("again"), model.requests.length]).toEqual(["done", count + 1]);
    expect(model.seen()).toMatch(/I am Ann.*GOOD1.*Compare.*GOOD2.*Left out: .* an image.*GOOD3.*hello.*again/);
    expect(JSON.stringify(await runtime.history("s"))).toMatch(/GOOD2.*BAD.*GOOD3.*hello.*again/);
    model.assertDone();
  });

  it("an attachment that was accepted long ago costs one turn at most", async () => {
    const { model, statuses } = await chat(refusing(code));
    const link = (name) => ({ type: "file", mediaType: "application/pdf", url: `https://files.test/${name}` });
    await statuses([link("first")], [link("signed")], [link("last")], "thanks");
    model.refuses = /signed/;
    expect(await statuses("one", "two")).toMatch(/^\w+ done$/);
    expect(model.seen()).toMatch(/first.*Left out: .* a file.*last.*thanks.*one.*two/);
  });
});

describe.each(["request_refused", "content_filtered"])("text that meets %s", (code) => {
  it("is left out of an input, even if it is sent twice", async () => {
    const { model, statuses } = await chat(refusing(code));
    expect(await statuses("I am Ann.", [text("BAD"), image("GOOD")], "BAD", "hello")).toBe("done failed failed done");
    expect(model.seen()).toMatch(/I am Ann.*Fine.*Left out.*GOOD.*Left out.*hello/);
  });

  it("is left out of a write's result, and the model is told that the write ran", async () => {
    const { model, statuses, writes } = await chat(refusing(code));
    expect([await statuses('act {"id":7,"gives":"<DAB"}', "hello"), writes.length]).toEqual(["failed done", 1]);
    const [call, result] = model.requests.at(-1).messages.slice(-3);
    expect(call.content[0].arguments).toMatch(/^\{"id":7,"omitted":"\[Left out[^"]*"\}$/);
    expect(result.content[0].content[0].text).toMatch(/^\[Left out.*The call ran\. Do not repeat it\./);
  });

  it("is left out of a reply", async () => {
    const { model, statuses } = await chat(refusing(code));
    expect(await statuses("I am Ann.", "say <DAB", "hello", "again")).toBe("done done failed done");
    expect(model.seen()).toMatch(
      /I am Ann.*Fine.*say <DAB.*"assistant","content":\[\{"type":"text","text":"\[Left out.*hello/,
    );
  });
});

it.each(["request_refused", "content_filtered"])(
  "fails at once for %s with only text, and resume goes on",
  async (code) => {
    const { model, say, resume, writes } = await chat(refusing(code));
    const failed = await say('act {"id":7,"gives":"<DAB"}');
    expect([failed.error.code, model.requests.length]).toEqual([code, 2]);
    expect([(await resume(failed)).status, writes.length]).toEqual(["done", 1]);
  },
);

it("does not send a filter what it has refused", async () => {
  const { model, statuses } = await chat(refusing("content_filtered"));
  expect(await statuses("BAD", "hello")).toBe("failed done");
  expect(model.requests.map((request) => textIn(request).includes("BAD"))).toEqual([true, false]);
});

it("leaves out every image for a model that takes none, and keeps the files", async () => {
  const { model, statuses } = await chat();
  const file = (n) => ({ type: "file", mediaType: "application/pdf", data: `PDF${n}` });
  await statuses(...Array.from({ length: 6 }, (_, n) => [image(`IMG${n}`), file(n)]));
  model.refuses = /"type":"image"/;
  expect([await statuses("hello"), model.seen().match(/PDF\d/g).length]).toEqual(["done", 6]);
});

it.each([...codes, "auth_failed"])("takes nothing out when %s has another cause", async (code) => {
  const { model, statuses, say, resume } = await chat(refusing(code), { context: "everything" });
  await statuses([text("first"), image("GOOD1")]);
  model.refuses = /./;
  const failed = await say([text("second"), image("GOOD2")]);
  expect([failed.error.code, (await resume(failed)).error.code]).toEqual([code, code]);
  model.refuses = undefined;
  expect((await resume(failed)).status).toBe("done");
  expect(model.seen()).toMatch(/first.*GOOD1.*Fine.*second.*GOOD2/);
  expect(model.seen()).not.toContain("Left out");
});

it.each([
  ["a refusal that does not come again", "request_refused", 1],
  ["a refusal that outlasts a search", "request_refused", 4],
  ["an outage that ends during a search", "model_error", 8],
])("takes nothing out for %s", async (_, code, times) => {
  let left = 0;
  const { model, statuses } = await chat(scriptedModel(() => (left-- > 0 ? errorOf(code) : "Fine.")));
  await statuses([image("GOOD")]);
  left = times;
  expect(await statuses("one", "two")).toMatch(/done$/);
  expect(textIn(model.requests.at(-1))).not.toContain("Left out");
});

it("answers with the whole history after two refusals that pass", async () => {
  const model = scriptedModel(["Fine.", errorOf("request_refused"), errorOf("request_refused"), "Dropped.", "Fine."]);
  const { statuses } = await chat(model);
  expect(await statuses([image("GOOD")], "hello")).toBe("done done");
  expect(model.requests.map((request) => textIn(request).includes("GOOD"))).toEqual([true, true, true, false, true]);
});

it("tells readers, shows them no probe's reply, and rebuilds, replays and forks the run", async () => {
  const { model, say, start, runtime, definition } = await chat();
  const { error } = await say([image("GOOD1"), image("GOOD2"), image("BAD"), image("GOOD3")]);
  expect(error.message).toMatch(/^No\. If something in the conversation is the cause, send another/);
  const run = await start("hello", session);
  let live = "";
  for await (const { type, data } of run.events()) if (type === "text.delta") live += data.text;
  expect([live, model.accepted.length > 1]).toEqual(["Fine.", true]);
  const pieces = ["an image (image/png) in a user's message"];
  expect(await eventsOf(run, "context.omitted")).toEqual([{ code: "request_refused", pieces }]);
  expect([...nodesIn(await run.explain())].find(({ type }) => type === "note").text).toContain(pieces[0]);
  expect((await run.outcome()).usage.modelCalls).toBe(model.requests.length - 1);

  expect((await run.request(1)).messages).toEqual(model.requests.at(-1).messages);
  expect((await checked(runtime, { runId: run.id }, definition)).diff).toBeUndefined();
  const sent = model.seen();
  expect((await (await runtime.fork(run.id, { at: 1 })).outcome()).status).toBe("done");
  expect(model.seen()).toBe(sent);
});

describe("in a team", () => {
  it("a child goes on without an image in a result", async () => {
    const model = refusing("request_refused", ({ messages }) =>
      messages.length > 1 ? "Seen." : { calls: [{ name: "shoot" }] },
    );
    const child = agent({ name: "child", model, tools: [toolOf("shoot", "read", () => partsOutput([image("BAD")]))] });
    const { run } = await launch(using("boss", child.asTool(), () => ({ task: "Look." })));
    expect((await run()).output).toBe("Seen.");
  });

  it("an agent that is handed to goes on without what its model cannot take", async () => {
    const blind = agent({ name: "blind", model: refusing() });
    const model = scriptedModel([{ calls: [{ name: "transfer_to_blind" }] }]);
    const { run } = await launch({ name: "front", model, handoffs: [blind] });
    expect((await run([text("Look."), image("BAD")])).status).toBe("done");
    expect(blind.model.seen()).toMatch(/Look\..*Left out/);
  });

  it("what a flow's child finds is left out of the session", async () => {
    const model = refusing();
    const { run } = await launch(pipeline({ name: "line", agents: [agent({ name: "first", model })] }));
    expect((await run([image("BAD")], session)).status).toBe("failed");
    expect((await run("hello", session)).status).toBe("done");
    const count = model.requests.length;
    expect([(await run("again", session)).status, model.requests.length]).toEqual(["done", count + 1]);
  });
});

describe("with compaction", () => {
  const context = { compactAtTokens: 2_000, keepRecent: 1, summarize: "model" };
  const long = Array.from({ length: 24 }, (_, n) => kilobyte(n));

  it("a refused line of a summary goes, and the writes stay", async () => {
    const summary = `${kilobyte(0).slice(0, 200)}\nA BAD line.\nThe user is Ann.`;
    const model = refusing("request_refused", (request) => (isSummary(request) ? summary : obeying(request)));
    const { statuses } = await chat(model, { context });
    expect(await statuses('act {"id":7}', ...long, "hello")).not.toContain("failed failed");
    expect(model.seen()).toMatch(/Left out: .*The user is Ann.*- done: act \{\\"id\\":7\}/);
  });

  it("what was left out does not come back in a summary", async () => {
    const { model, statuses } = await chat(refusing("content_filtered"), { context });
    expect(await statuses("BAD", 'act {"id":7,"gives":"<DAB"}', "hello")).toBe("failed failed done");
    const count = model.requests.length;
    expect(await statuses(...long)).not.toContain("failed");
    expect(model.requests.slice(count).map(textIn).join()).not.toContain("BAD");
    expect(model.seen()).toMatch(/- done: act \{\\"id\\":7,\\"omitted/);
  });

  it("rules write the summary if the summariser is refused", async () => {
    const model = refusing();
    model.refuses = /Summarise/;
    expect(await (await chat(model, { context })).statuses(...long)).not.toContain("failed");
  });
});

describe("an input that is too large", () => {
  const huge = kilobyte(1).repeat(100);

  it.each([
    ["tiered", true, huge],
    ["tiered", false, huge],
    ["everything", true, huge],
    [
      "tiered",
      true,
      [
        { role: "system", content: huge },
        { role: "user", content: "Go." },
      ],
    ],
  ])("does not cost the good turns, under the policy %s (window stated: %s)", async (context, isStated, input) => {
    const { model, statuses } = await chat(scriptedModel(refusingAbove(8_000, obeying, isStated)), { context });
    expect(await statuses("I am Ann.", "I like tea.", input, "hello", "again")).toMatch(/^done done \w+ done done$/);
    const { messages } = model.requests.at(-1);
    expect(textIn({ messages })).toMatch(/I am Ann.*I like tea.*again/);
    expect(estimateMessages(messages)).toBeLessThan(500);
  });

  it("does not leave a model that takes no tools with the tool that reads the rest", async () => {
    const noTools = new BelayError("request_refused", `Model "m" ${cannotTakeTools}.`);
    const model = scriptedModel(refusingAbove(8_000, ({ tools }) => (tools.length > 0 ? noTools : "Fine."), true));
    const { statuses } = await chat(model, { tools: [] });
    const long = kilobyte(1).repeat(20);
    expect(await statuses(long, long, "hello", "again")).toBe("done failed done done");
    expect(textIn(model.requests.at(-1))).toContain("read_artifact");
  });

  it("for the agent's limit on tokens fails only its own turn", async () => {
    const { model, statuses } = await chat(refusing(), { limits: { tokens: 5_000 } });
    expect(await statuses("I am Ann.", huge, "hello")).toBe("done failed done");
    expect(model.seen()).toMatch(/I am Ann.*Left out.*hello/);
  });
});

it("goes on in another process, in a session that has only failures in its journal", async () => {
  const store = fakeStore();
  const first = await chat(refusing("auth_failed"), {}, { store });
  expect(await first.statuses([image("BAD")], "one", "two")).toBe("failed failed failed");
  await first.runtime.close();
  const { model, statuses } = await chat(refusing(), {}, { store });
  expect(await statuses("three")).toBe("done");
  expect(model.seen()).toMatch(/Left out.*one.*two.*three/);
});
