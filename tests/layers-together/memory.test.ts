import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { textOf } from "../../packages/contracts/src/index.ts";
import { folderWith, modelServer, setUp, transcript } from "../../packages/interface/src/harness.fixture.ts";
import { BelayError } from "../../packages/interface/src/index.ts";
import { scriptedModel } from "../../packages/interface/src/testing.ts";
import { eventsOf } from "../../packages/orchestration/src/harness.fixture.ts";
import { kilobyte, refusingAbove, textIn } from "../../packages/orchestration/src/long-runs.fixture.ts";

const call = (name, input) => ({ calls: [{ name, input }] });
const texts = async (memory) => (await memory.list()).map(({ text }) => text);
const lastResult = ({ messages }) => textOf(messages.at(-1).content[0].content);
const idOf = (words, request) => new RegExp(`(m_\\w+) \\([^)]*\\): ${words}`).exec(textIn(request))[1];

it("lets an agent remember, recall, replace and forget across sessions and restarts, each scope apart", async () => {
  const store = `sqlite:${join(folderWith({}), "runs.db")}`;
  const first = await setUp([call("remember", { text: "Ann lives in Oslo." }), "Noted."], { memory: true }, { store });
  await first.run("I live in Oslo.", { scope: "ann" });
  await first.runtime.close();

  const recall = call("recall", { query: "where does she live" });
  let id: string;
  const script = [
    recall,
    (request) => {
      id = idOf("Ann lives in Oslo", request);
      return "Oslo.";
    },
    recall,
    () => call("forget", { id }),
    "I do not know.",
    () => call("remember", { text: "Ann lives in Lima.", replaces: [id] }),
    call("remember", { text: "Ann lives with a cat." }),
    (request) => call("forget", { id: idOf("Ann lives in Lima", request) }),
    "Done.",
  ];
  const { run, model, runtime } = await setUp(script, { memory: true }, { store });
  await run("Where do I live?", { scope: "ann" });
  await run("Where does Ann live?", { scope: "bo" });
  expect([lastResult(model.requests[3]), await texts(runtime.memory("ann"))]).toEqual([
    "Nothing was found.",
    ["Ann lives in Oslo."],
  ]);
  await run("I have moved.", { scope: "ann" });
  model.assertDone();
  expect([await texts(runtime.memory("ann")), await texts(runtime.memory())]).toEqual([["Ann lives with a cat."], []]);
});

describe("recall at the start of a run", () => {
  it("is journalled, comes before the input, and shows nothing twice", async () => {
    const { start, run, model, runtime } = await setUp(() => "ok", { memory: { recall: true, tools: false } });
    await runtime.memory("u").ingest("# Returns\nLamps can be returned for 30 days.", { source: "faq.md" });
    const [{ text }] = await eventsOf(
      await start("Can I return a lamp?", { scope: "u", session: "s" }),
      "memory.recalled",
    );
    expect(text).toMatch(/^- m_\w+ \(faq\.md\): Returns Lamps can be returned for 30 days\.$/);
    await run("And two lamps?", { session: "s" });
    expect(transcript(model.requests[1].messages)).toEqual([
      expect.stringContaining(text),
      "user: Can I return a lamp?",
      "assistant: ok",
      "user: And two lamps?",
    ]);
    await run("Can I return a lamp?", { scope: "other" });
    expect([model.requests[2].messages.length, model.requests[2].tools]).toEqual([1, []]);
  });
});

describe("consolidation", () => {
  const isConsolidation = ({ output }) => output !== undefined;
  const moved = (request) =>
    JSON.stringify({
      facts: [{ text: "Ann lives in Lima.", importance: 0.9, replaces: [idOf("Home is Oslo", request)] }],
    });
  const script = (request) => (isConsolidation(request) ? moved(request) : "Congratulations!");

  async function conversation(steps = script, options = {}) {
    const made = await setUp(steps, { memory: true }, options);
    await made.runtime.memory("ann").store("Home is Oslo.");
    await made.run("I have moved to Lima.", { scope: "ann", session: "s" });
    return made;
  }

  it("is a journalled run that stores facts, replaces what they contradict, and adds nothing to the conversation", async () => {
    const { runtime, model, run } = await conversation();
    const consolidation = await runtime.consolidate("s");
    expect(await consolidation.outcome()).toMatchObject({
      session: "s",
      output: [{ text: "Ann lives in Lima." }],
      usage: { modelCalls: 1, toolCalls: 0 },
    });
    expect([await texts(runtime.memory("ann")), (await eventsOf(consolidation, "model.finished")).length]).toEqual([
      ["Ann lives in Lima."],
      1,
    ]);
    expect([model.requests[1].tools, textIn(model.requests[1])]).toEqual([
      [],
      expect.stringContaining("User: I have moved to Lima."),
    ]);
    await run("Thanks.", { session: "s" });
    expect(transcript(model.requests[2].messages)).toEqual([
      "user: I have moved to Lima.",
      "assistant: Congratulations!",
      "user: Thanks.",
    ]);
  });

  it("reads every word in as many passes as it takes, also when the window is smaller than was thought", async () => {
    const noting = (request) =>
      JSON.stringify({
        facts: [
          ...textIn(request)
            .repeat(2)
            .matchAll(/FACT\d+/g),
        ].map(([fact]) => ({ text: fact.toLowerCase() })),
      });
    const small = scriptedModel(refusingAbove(3_000, noting, true), { id: "small" });
    const { runtime, run } = await setUp(() => "Noted.", { memory: true, context: { model: small } });
    const facts = Array.from({ length: 20 }, (_, n) => `fact${n}`);
    for (const [n, fact] of facts.entries())
      await run(kilobyte(0).repeat(n === 3 ? 30 : 1) + fact.toUpperCase(), { session: "s" });
    const { output, usage } = await (await runtime.consolidate("s")).outcome();
    expect([output.map(({ text }) => text), (await texts(runtime.memory())).length]).toEqual([facts, 20]);
    expect(usage.modelCalls).toBeGreaterThan(8);
    expect(
      small.requests.slice(1).filter((request) => !/The transcript:\\n- (User|Assistant): /.test(textIn(request))),
    ).toEqual([]);
  });
});

describe("with an embedding endpoint", () => {
  const vectorOf = (text) =>
    [/lamp|light/i, /dog|pet/i, /./].map((pattern, at) => (pattern.test(text) ? 1 - at * 0.45 : 0));

  async function serve(store = undefined) {
    const state = { status: 200 };
    const server = await modelServer(({ input }, response) => {
      const data = input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse();
      response.writeHead(state.status).end(JSON.stringify(state.status === 200 ? { data } : {}));
    });
    const warn = vi.fn();
    const logger = { debug() {}, info() {}, warn, error() {} };
    const { runtime } = await setUp(
      [],
      {},
      { store, logger, secrets: ["hunter2-hunter2"], memory: { embedding: { ...server.model, apiKey: "embed-key" } } },
    );
    return { server, state, warn, memory: runtime.memory("u") };
  }

  it("finds by meaning, also what was stored before there was a model, and sends it no credential", async () => {
    const { runtime, store } = await setUp([]);
    await runtime.memory("u").store("Has a dog.");
    const { memory, server } = await serve(store);
    await memory.store("Bought a lamp with hunter2-hunter2.");
    expect((await memory.search("light")).map(({ text }) => text)).toEqual(["Bought a lamp with [redacted]."]);
    expect((await memory.search("pet")).map(({ text }) => text)).toEqual(["Has a dog."]);
    expect(server.requests.map(({ body }) => body.input)).toEqual([
      ["Bought a lamp with [redacted]."],
      ["light", "Has a dog."],
      ["pet"],
    ]);
    expect(server.requests[0]).toMatchObject({ url: "/v1/embeddings", headers: { authorization: "Bearer embed-key" } });
  });

  it("goes on by full text through an outage and catches up, but reports a bad key", async () => {
    const { memory, state, warn } = await serve();
    state.status = 503;
    await memory.store("Bought a lamp.");
    expect([
      (await memory.search("lamp")).length,
      (await memory.search("light")).length,
      warn.mock.calls.length,
    ]).toEqual([1, 0, 3]);
    state.status = 200;
    expect(await memory.search("light")).toHaveLength(1);
    state.status = 401;
    await expect(memory.search("light")).rejects.toMatchObject({ code: "auth_failed" });
  });
});

it.runIf(process.env.BELAY_REAL_MODEL === "1")(
  "finds a paraphrase with a real local embedding model",
  { timeout: 600_000 },
  async (context) => {
    const memory = (await setUp([], {}, { memory: { embedding: "local/Xenova/all-MiniLM-L6-v2" } })).runtime.memory();
    const plain = (await setUp([])).runtime.memory();
    const pairs = [
      ["The customer is allergic to peanuts.", "dietary restrictions"],
      ["She drives a red Toyota.", "what car does the user own?"],
      ["Invoices must go to the accounts department.", "where should we send bills?"],
      ["He works night shifts as a nurse.", "occupation in healthcare"],
    ];
    try {
      for (const [text] of pairs) await Promise.all([memory.store(text), plain.store(text)]);
    } catch (error) {
      context.skip(
        error instanceof BelayError && /hub (refused|answered)|Cannot reach/.test(error.message),
        error.message,
      );
      throw error;
    }
    for (const [text, query] of pairs)
      expect([(await memory.search(query))[0]?.text, await plain.search(query)]).toEqual([text, []]);
    expect(await memory.search("the orbit of Jupiter")).toEqual([]);
  },
);
