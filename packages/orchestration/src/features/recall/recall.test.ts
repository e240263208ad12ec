import { describe, expect, it, vi } from "vitest";
import { calling, eventsOf, setUp, toolOf, transcript } from "../../harness.fixture.ts";

describe("recall at the start of a run", () => {
  it("is journalled, comes before the input, and shows nothing twice", async () => {
    const { start, run, model, runtime } = await setUp(() => "ok", { memory: { recall: 5 } });
    await runtime.memory("u").store("Lamps can be returned for 30 days.", { source: "faq.md" });
    const [{ text }] = await eventsOf(
      await start("Can I return a lamp?", { scope: "u", session: "s" }),
      "memory.recalled",
    );
    expect(text).toMatch(/^- m_\w+ \(faq\.md\): Lamps can be returned for 30 days\.$/);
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
    const memory = { search };
    const tools = [toolOf("pay", "write", () => "", { needsApproval: true })];
    const { start, runtime } = await setUp([calling("pay"), "ok"], { tools, memory: { recall: 3 } }, { memory });
    const run = await start("pay");
    await runtime.answer((await run.outcome()).interrupts[0].id, { type: "approve" });
    expect(await eventsOf(run, "memory.recalled")).toMatchObject([{ error: { message: "The index is down." } }]);
    expect([(await run.outcome()).output, search.mock.calls]).toEqual(["ok", [["", "pay", { limit: 3 }]]]);
  });
});
