import { describe, expect, it, onTestFinished, vi } from "vitest";
import { scratch } from "../scratch.fixture.ts";
import { memoryStore } from "../stores/memory-store.ts";
import { sqliteStore } from "../stores/sqlite-store.ts";
import { describeMemory } from "./describe-memory.ts";
import { inOtherWords, pairsEmbedder } from "./memory.fixture.ts";

async function inFile(settings) {
  const store = await sqliteStore(scratch("belay.db"));
  onTestFinished(() => store.close());
  return store.memory(settings);
}

describeMemory("in-process", (settings) => memoryStore().memory(settings), { describe, it });
describeMemory("SQLite", inFile, { describe, it });
describeMemory("hybrid", (settings) => inFile({ ...settings, embedder: pairsEmbedder }), { describe, it });

it("finds an old memory by its rare word among thousands that share the others, and the newest when all are common", async () => {
  const memory = await memoryStore().memory();
  const common = Array.from({ length: 5_000 }, (_, n) => ({ text: `Order n${n} was shipped.` }));
  await memory.store("u", [
    { text: "A zeppelin flew by." },
    { text: "Order of a zeppelin was shipped." },
    ...common,
    { text: "Order lost." },
  ]);
  const best = async (query) => (await memory.search("u", query, { limit: 1, peek: true }))[0].text;
  expect([await best("zeppelin order n7x shipped"), await best("order shipped")]).toEqual([
    expect.stringContaining("zeppelin"),
    "Order n4999 was shipped.",
  ]);
});

it("refuses vectors that are none, and stores nothing", async () => {
  const memory = await memoryStore().memory({ embedder: { id: "bad", embed: async () => [[Number.NaN]] } });
  await expect(memory.store("u", [{ text: "a" }])).rejects.toThrow(/one list of numbers for each text/);
  expect(await memory.list("u", { limit: 1 })).toEqual([]);
});

it.each(inOtherWords)("finds %s by %s", async (text, query) => {
  const memory = await memoryStore().memory();
  await memory.store("u", [{ text }, { text: "他是一个老师 and so on." }]);
  expect((await memory.search("u", query, { limit: 5 })).map((one) => one.text)).toEqual([text]);
});

it("ranks equal matches newest first, even if the clock moves during the search", async () => {
  const memory = await memoryStore().memory();
  await memory.store("u", [{ text: "Order one." }, { text: "Order two." }, { text: "Order six." }]);
  let now = Date.now();
  const clock = vi.spyOn(Date, "now").mockImplementation(() => (now += 60_000));
  onTestFinished(() => clock.mockRestore());
  expect((await memory.search("u", "order", { limit: 1, peek: true }))[0].text).toBe("Order six.");
});
