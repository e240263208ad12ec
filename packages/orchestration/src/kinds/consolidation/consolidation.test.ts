import { describe, expect, it } from "vitest";
import { eventsOf, mortal, scriptedModel, setUp, transcript } from "../../harness.fixture.ts";
import { kilobyte, refusingAbove, textIn } from "../../long-runs.fixture.ts";

const texts = async (memory) => (await memory.list()).map(({ text }) => text);
const idOf = (words, request) => new RegExp(`(m_\\w+) \\([^)]*\\): ${words}`).exec(textIn(request))[1];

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
