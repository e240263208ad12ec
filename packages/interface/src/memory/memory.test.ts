import { join } from "node:path";
import { textOf } from "@agent/contracts";
import { describe, expect, it, vi } from "vitest";
import { eventsOf, kilobyte, refusingAbove, textIn } from "../context/context.fixture.ts";
import { calling, folderWith, modelServer, mortal, setUp, toolOf, transcript } from "../harness.fixture.ts";
import { agent, BelayError, createRuntime, openStore } from "../index.ts";
import { scriptedModel } from "../testing.ts";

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

it("works with no set-up in the in-memory shortcut", async () => {
  const model = scriptedModel([
    call("remember", { text: "用户对花生过敏" }),
    "好",
    call("recall", { query: "花生" }),
    lastResult,
  ]);
  const helper = agent({ name: "a", model, memory: true });
  await helper.run("记住");
  expect((await helper.run("花生？")).output).toContain("用户对花生过敏");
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

  it("is not made again after a pause, and a run goes on without it if it fails", async () => {
    const search = vi.fn(() => Promise.reject(new Error("The index is down.")));
    const memory = { store() {}, search, list() {}, remove() {}, forget() {} };
    const tools = [toolOf("pay", "write", () => "", { needsApproval: true })];
    const { start, runtime } = await setUp([calling("pay"), "ok"], { tools, memory: { recall: 3 } }, { memory });
    const run = await start("pay");
    await runtime.answer((await run.outcome()).interrupts[0].id, { type: "approve" });
    expect(await eventsOf(run, "memory.recalled")).toMatchObject([{ error: { message: "The index is down." } }]);
    expect([(await run.outcome()).output, search.mock.calls]).toEqual(["ok", [["", "pay", { limit: 3 }]]]);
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

  it("reads only what is new, calls no model if nothing is, and corrects a bad answer", async () => {
    const { runtime, model, run } = await conversation(["Good.", moved, "Noted.", "No JSON.", '{"facts":[]}']);
    await (await runtime.consolidate("s")).outcome();
    expect(await (await runtime.consolidate("s")).outcome()).toMatchObject({ output: [], usage: { modelCalls: 0 } });
    await run("I like tea.", { session: "s" });
    expect((await (await runtime.consolidate("s")).outcome()).output).toEqual([]);
    expect(textIn(model.requests.at(-1))).toMatch(/^(?!.*have moved).*I like tea.*wrong with your last reply/);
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

  it("gives up on a model that refuses every pass", async () => {
    const { runtime, model } = await conversation(refusingAbove(100, script, true));
    expect((await (await runtime.consolidate("s")).outcome()).error.code).toBe("context_overflow");
    expect(model.requests.length).toBeLessThan(6);
  });

  it("does not stand for its session in the list", async () => {
    const { runtime } = await conversation();
    await (await runtime.consolidate("s")).outcome();
    expect(await runtime.sessions()).toMatchObject([{ title: "I have moved to Lima." }]);
  });

  it("stores its facts once and repeats no finished model call, wherever it crashes", async () => {
    let crashes = 0;
    for (const when of ["before", "after"]) {
      for (let at = 2, isDead = true; isDead; at++) {
        const { store, runtime: first } = await conversation();
        await first.close();
        const life = mortal(store, (count) => (count === at ? when : undefined));
        const dying = await setUp(script, { memory: true }, { store: life.store });
        const run = await dying.runtime.consolidate("s");
        await run.outcome().catch(() => {});
        const hasReply = (await store.read("s", 0)).some((text) => text.includes('"value"'));
        const { runtime, model } = await setUp(script, { memory: true }, { store });
        expect((await (await runtime.resume(run.id)).outcome()).status).toBe("done");
        expect([await texts(runtime.memory("ann")), model.requests.length]).toEqual([
          ["Ann lives in Lima."],
          hasReply ? 0 : 1,
        ]);
        isDead = life.isDead;
        crashes += Number(isDead);
      }
    }
    expect(crashes).toBeGreaterThan(6);
  });

  it("is refused for an unknown session, or an agent with no memory", async () => {
    const { runtime, run } = await setUp(["ok"]);
    await expect(runtime.consolidate("s")).rejects.toMatchObject({ code: "unknown_session" });
    await run("hi", { session: "s" });
    await expect(runtime.consolidate("s")).rejects.toThrow(/Agent "a" has no memory/);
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

it.each([
  [(memory) => memory.store(" "), /text: this must not be empty/],
  [(memory) => memory.store("x".repeat(10_001)), /Use ingest/],
  [(memory) => memory.store({ text: "a", importance: 5 }), /importance: this must be at most 1/],
  [(memory) => memory.forget(), /The threshold: this is missing/],
  [(memory) => memory.ingest("a", {}), /source: this is missing/],
])("refuses bad input (%#)", async (use, message) => {
  await expect(use((await setUp([])).runtime.memory())).rejects.toThrow(message);
});

it("refuses at start what could not work", async () => {
  const start = (options, runtime) =>
    createRuntime({ agents: [{ name: "a", model: scriptedModel([]), memory: true, ...options }], ...runtime });
  await expect(start({ tools: [toolOf("recall", "read", () => "")] })).rejects.toThrow(
    /tool named "recall", a name that Belay uses/,
  );
  await expect(start({}, { store: { ...(await openStore("memory")), memory: undefined } })).rejects.toThrow(
    /keeps no long-term memory/,
  );
  await expect(start({}, { memory: { embedding: { provider: "anthropic", id: "m", apiKey: "k" } } })).rejects.toThrow(
    /no OpenAI-compatible embeddings/,
  );
  await expect(start({}, { memory: { embeddings: "local" } })).rejects.toThrow(/Did you mean "embedding"/);
});

it("keeps a credential out of a key, and out of a document where a chunk would end in it", async () => {
  const secret = "Hunter2HUNTER2hunter2Hunter2";
  const memory = (await setUp([], {}, { secrets: [secret] })).runtime.memory();
  await memory.store({ text: "A login.", key: secret });
  await memory.ingest("x".repeat(985) + secret, { source: "dump" });
  expect(JSON.stringify(await memory.list())).toMatch(/^(?!.*hunter).*redacted/i);
});

it("refuses a page after something that is gone, which would look like the end of its list", async () => {
  const { runtime } = await setUp([]);
  for (const list of [runtime.memory().list, runtime.sessions, runtime.runs, runtime.interrupts]) {
    await expect(list({ after: "gone" })).rejects.toThrow('"gone" to list after');
  }
});
