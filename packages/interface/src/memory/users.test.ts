import { describe, expect, it } from "vitest";
import { setUp, transcript } from "../harness.fixture.ts";

const [ann, bo] = ["ann", "bo"].map((id) => ({ scope: "acme", user: { id } }));
const call = (name, input) => ({ calls: [{ name, input }] });
const told = (model) => transcript(model.requests.at(-1).messages).join("\n");
const texts = async (memory) => (await memory.list()).map(({ text }) => text);

describe("a user's memory", () => {
  it("is recalled by that user in that scope, and by nobody else", async () => {
    const script = [call("remember", { text: "The city is Oslo." }), "ok"];
    for (let turn = 0; turn < 4; turn++) script.push(call("recall", { query: "city" }), "ok");
    const { run, model, runtime } = await setUp(script, { memory: { recall: true } });
    await run("go", ann);
    for (const other of [bo, { ...ann, scope: "other" }, { scope: "acme" }]) {
      await run("Which city?", other);
      expect(told(model)).not.toContain("Oslo");
    }
    await run("Which city?", ann);
    expect(told(model).match(/Oslo/g)).toHaveLength(2);
    expect(await texts(runtime.memory("acme", { user: "ann" }))).toEqual(["The city is Oslo."]);
  });

  it("is recalled beside the scope's documents, but not beside the scope's facts", async () => {
    const { run, model, runtime } = await setUp(["ok"], { memory: { recall: true } });
    await runtime.memory("acme").ingest("Refunds take five days.", { source: "policy.md" });
    await runtime.memory("acme").store("Bo asks for refunds often.");
    await runtime.memory("acme", { user: "ann" }).store("Ann wants refunds in cash.");
    await run("refunds", ann);
    expect(told(model)).toMatch(/in cash.*five days/s);
    expect(told(model)).not.toContain("Bo asks");
  });

  it("cannot be forgotten or replaced by another user, who cannot remove a document either", async () => {
    const first = await setUp([]);
    const own = first.runtime.memory("acme", { user: "ann" });
    const { id } = await own.store({ text: "Oslo", key: "city" });
    const [chunk] = await first.runtime.memory("acme").ingest("Policy", { source: "policy.md" });
    const replacing = call("remember", { text: "Lima", key: "city", replaces: [id, chunk.id] });
    const script = [call("forget", { id }), call("forget", { id: chunk.id }), replacing, "ok"];
    const { run } = await setUp(script, { memory: true }, { store: first.store });
    expect((await run("go", bo)).status).toBe("done");
    expect([await texts(own), await texts(first.runtime.memory("acme"))]).toEqual([["Oslo"], ["Policy"]]);
  });

  it("is the scope's for an agent whose memory is per scope", async () => {
    const script = [call("remember", { text: "The city is Oslo." }), "ok", "ok"];
    const { run, model } = await setUp(script, { memory: { recall: true, per: "scope" } });
    await run("go", ann);
    await run("Which city?", bo);
    expect(told(model)).toContain("Oslo");
  });

  it("gets what is consolidated, also if the latest run named no user", async () => {
    const facts = JSON.stringify({ facts: [{ text: "Lives in Oslo." }] });
    const { run, runtime, model } = await setUp(["ok", "ok", facts], { memory: true });
    await runtime.memory("acme", { user: "bo" }).store("Lives in Lima.");
    await run("I live in Oslo.", { ...ann, session: "s" });
    await run("Thanks.", { session: "s" });
    await (await runtime.consolidate("s")).outcome();
    expect(told(model)).not.toContain("Lima");
    expect(await texts(runtime.memory("acme", { user: "ann" }))).toEqual(["Lives in Oslo."]);
    expect(await texts(runtime.memory("acme"))).toEqual([]);
  });

  it("is not consolidated from a session in which another user has a run", async () => {
    const { run, runtime } = await setUp(["ok", "ok", "ok", "ok"], { memory: true });
    for (const who of [ann, bo, ann, ann]) await run("go", { ...who, session: "s" });
    await expect(runtime.consolidate("s")).rejects.toThrow(/several users/);
  });
});
