import assert from "node:assert/strict";
import { type LongTermMemory, type Memory, type MemorySettings, memoryScope } from "@agent/contracts";
import { describeChecks, type TestRunner, until } from "../conformance.ts";

type Create = (settings: Pick<MemorySettings, "halfLifeDays">) => LongTermMemory | Promise<LongTermMemory>;

const texts = (memories: Memory[]): string[] => memories.map(({ text }) => text);
const all = async (memory: LongTermMemory, scope = "u"): Promise<string[]> =>
  texts(await memory.list(scope, { limit: 100 }));
const best = async (memory: LongTermMemory, query: string): Promise<string | undefined> =>
  texts(await memory.search("u", query, { limit: 1 }))[0];
const facts = (...given: string[]) => given.map((text) => ({ text }));

const checks: Record<string, (create: Create) => Promise<void>> = {
  async "finds by any word, in any case and form, the best match first"(create) {
    const memory = await create({});
    const known = facts("Ann runs marathons in Zürich.", "The office is in Zürich.", "Order A-1042 was refunded.");
    await memory.store("u", known);
    assert.equal(await best(memory, "who is RUNNING in zurich?"), "Ann runs marathons in Zürich.");
    assert.equal(await best(memory, "a-1042"), "Order A-1042 was refunded.");
    assert.equal((await memory.search("u", "Zürich", { limit: 1 })).length, 1);
  },

  async "finds Chinese words of one and two characters"(create) {
    const memory = await create({});
    await memory.store("u", facts("用户对花生过敏，住在上海。", "他养了一只猫", "订单A7已经退款了"));
    const startOfMatch = { 花生: "用户", 上海天气: "用户", 猫: "他养", 退款: "订单", a7: "订单" };
    for (const [query, start] of Object.entries(startOfMatch)) {
      assert.equal((await best(memory, query))?.slice(0, 2), start, query);
    }
  },

  async "takes a query and a memory as plain text"(create) {
    const memory = await create({});
    const text = `NEAR("x") OR 100% 'quoted' * ; -- 🧗\nsecond line`;
    await memory.store("u", facts(text));
    for (const query of ["", '"', "*", "a AND", "scope:u", "(", "\0", "\ud83d", "word ".repeat(5_000)]) {
      await memory.search("u", query, { limit: 5 });
    }
    assert.equal(await best(memory, 'quoted" OR *'), text);
  },

  async "forgets and removes hundreds of memories, and only those"(create) {
    const memory = await create({});
    const notes = Array.from({ length: 450 }, (_, n) => ({ text: `Note ${n}`, importance: n % 2 === 0 ? 0.9 : 0.1 }));
    const stored = await memory.store("u", notes);
    assert.equal(await memory.forget("u", 0.5), 225);
    const allButFirst = stored.slice(1).map(({ id }) => id);
    assert.equal(await memory.remove("u", allButFirst), 224);
    assert.deepEqual(await all(memory), ["Note 0"]);
  },

  async "lets nothing cross from one scope to another"(create) {
    const memory = await create({});
    const [secret] = await memory.store("u", [{ text: "The door code is 4711.", key: "code", source: "notes" }]);
    const id = secret?.id ?? "";
    for (const other of ["", "U", "u ", "u%", "%", "u' OR '1"]) {
      assert.deepEqual([await memory.search(other, "door code", { limit: 5 }), await all(memory, other)], [[], []]);
      assert.equal(await memory.remove(other, [id]), 0);
      await memory.store(other, [{ text: "Mine.", key: "code", replaces: [id] }], { wholeSource: "notes" });
      assert.equal(await memory.forget(other, 1), 1);
    }
    assert.deepEqual(await all(memory), ["The door code is 4711."]);
  },

  async "replaces what a new fact contradicts, by key or by id, and keeps a repeated one once"(create) {
    const memory = await create({});
    const [, tea] = await memory.store("u", [{ text: "Lives in Oslo.", key: "home" }, { text: "Drinks tea." }]);
    const newer = [
      { text: "Lives in Lima.", key: "home" },
      { text: "Drinks only coffee.", replaces: [tea?.id ?? ""] },
    ];
    const ids = async (): Promise<string[]> => (await memory.store("u", newer)).map(({ id }) => id);
    assert.deepEqual(await ids(), await ids());
    assert.deepEqual(await all(memory), ["Drinks only coffee.", "Lives in Lima."]);
    assert.ok(!texts(await memory.search("u", "Oslo tea", { limit: 5 })).some((text) => /Oslo|tea/.test(text)));
  },

  async "replaces a whole source, and lists by source and by page"(create) {
    const memory = await create({});
    const from = (source: string, ...given: string[]) => given.map((text) => ({ text, source }));
    await memory.store("u", [...from("a.md", "One.", "Two."), ...from("b.md", "One.")]);
    await memory.store("u", from("a.md", "Two.", "Three."), { wholeSource: "a.md" });
    const [first] = await memory.list("u", { limit: 1, source: "a.md" });
    assert.deepEqual([first?.text, first?.source], ["Three.", "a.md"]);
    assert.deepEqual(texts(await memory.list("u", { limit: 5, after: first?.id })).sort(), ["One.", "Two."]);
    assert.equal(await memory.remove("u", [first?.id ?? "", "m_unknown"]), 1);
  },

  async "raises importance with use, but not with a peek, and forgets below a threshold"(create) {
    const memory = await create({});
    await memory.store("u", [
      { text: "Likes sailing.", importance: 0.3 },
      { text: "Owns a piano.", importance: 0.3 },
    ]);
    await memory.search("u", "piano", { limit: 1, peek: true });
    const [used] = await memory.search("u", "sailing", { limit: 1 });
    assert.ok(used?.uses === 1 && used.importance > 0.35);
    assert.equal(await memory.forget("u", 0.35), 1);
    assert.deepEqual(await all(memory), ["Likes sailing."]);
  },

  async "erases a user's memories and what was learned from them, or a whole scope's, if it has erase"(create) {
    const memory = await create({});
    if (!memory.erase) return;
    const names = ["u", memoryScope("u", "ann"), memoryScope("u", "anna"), "u 2", memoryScope("u 2", "ann")];
    const left = (): Promise<number[]> => Promise.all(names.map(async (name) => (await all(memory, name)).length));
    for (const name of names) await memory.store(name, facts("Known."));
    for (const name of ["u", "u 2"])
      await memory.store(
        name,
        ["Known.", "Told."].map((text) => ({ text, learnedFrom: "ann" })),
      );
    await memory.store("u", [{ text: "Heard.", learnedFrom: "anna" }]);
    assert.deepEqual([await memory.erase("u", "ann"), await left()], [2, [2, 0, 1, 2, 1]]);
    assert.deepEqual([await memory.erase("u"), await left()], [3, [0, 0, 0, 2, 1]]);
  },

  async "lets importance decay with time"(create) {
    const memory = await create({ halfLifeDays: 20 / 86_400_000 });
    await memory.store("u", [{ text: "Was in a hurry.", importance: 1 }]);
    await until(async () => ((await memory.list("u", { limit: 1 }))[0]?.importance ?? 1) < 0.25);
    assert.equal(await memory.forget("u", 0.25), 1);
  },
};

/**
 * Declares the tests that every `LongTermMemory` must pass. `create` gives an empty memory for each test.
 * `runner` can be left out where `describe` and `it` are globals.
 *
 * @example
 * ```ts
 * import { describe, it } from "node:test";
 * import type { LongTermMemory } from "belay-agent";
 * import { describeMemory } from "belay-agent/testing";
 *
 * declare function emptyMemory(settings: { halfLifeDays?: number }): Promise<LongTermMemory>;
 *
 * describeMemory("my", emptyMemory, { describe, it });
 * ```
 */
export function describeMemory(name: string, create: Create, runner?: TestRunner): void {
  describeChecks(`the ${name} memory`, checks, runner, (check) => check(create));
}
