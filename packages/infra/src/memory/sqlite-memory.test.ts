import { describe, expect, it, onTestFinished, vi } from "vitest";
import { scratch } from "../scratch.fixture.ts";
import { memoryStore } from "../stores/memory-store.ts";
import { openDatabase } from "../stores/sqlite-schema.ts";
import { sqliteStore } from "../stores/sqlite-store.ts";
import { describeMemory } from "./describe-memory.ts";
import { inOtherWords, pairsEmbedder } from "./memory.fixture.ts";
import { sqliteMemory } from "./sqlite-memory.ts";
import { purgeWords } from "./sqlite-word-purge.ts";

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

describe("work on many memories", () => {
  const notes = (count) =>
    Array.from({ length: count }, (_, n) => ({ text: `Note zq${n}x.`, importance: n % 10 === 0 ? 0.9 : 0.1 }));

  async function opened() {
    const db = await openDatabase(scratch("belay.db"));
    onTestFinished(() => db.close());
    const blocks = () => db.all("SELECT hex(block) AS hex FROM memory_words_data");
    const isIndexed = (word) => blocks().some(({ hex }) => Buffer.from(hex, "hex").includes(word));
    return { db, isIndexed, memory: await sqliteMemory(db) };
  }

  it.each([
    ["forget", (memory) => memory.forget("u", 0.5)],
    ["remove", (memory, faded) => memory.remove("u", faded)],
  ])("%s changes a bounded number of memories in one transaction, and none of another scope", async (_, act) => {
    const { db, memory } = await opened();
    await memory.store("other", notes(20));
    const stored = await memory.store("u", notes(1_000));
    const counts = [1_020];
    const { transactionWhenFree } = db;
    db.transactionWhenFree = async (work) => {
      const result = await transactionWhenFree(work);
      counts.push(db.get("SELECT count(*) AS count FROM memories").count);
      return result;
    };
    const faded = stored.filter(({ importance }) => importance < 0.5).map(({ id }) => id);
    expect([await act(memory, faded), counts.at(-1)]).toEqual([900, 120]);
    expect(Math.max(...counts.slice(1).map((count, at) => counts[at] - count))).toBeLessThanOrEqual(200);
    expect(await memory.search("u", "zq990x zq991x", { limit: 5 })).toMatchObject([{ text: "Note zq990x." }]);
  });

  it("takes a removed memory's words out of the index when it is purged, which forgetting many does", async () => {
    const { db, memory, isIndexed } = await opened();
    await memory.store("u", [...notes(300), { text: "Walrus.", importance: 0.1 }]);
    const [secret] = await memory.store("u", [{ text: "Xylophone." }]);
    await memory.remove("u", [secret.id]);
    expect(isIndexed("xylophon")).toBe(true);
    await purgeWords(db);
    expect([isIndexed("xylophon"), isIndexed("walru")]).toEqual([false, true]);
    await memory.forget("u", 0.5);
    expect(isIndexed("walru")).toBe(false);
  });
});
