import { expect, it } from "vitest";
import { openStore } from "../index.ts";
import { replaceSource } from "./ingest.ts";

const chunks = (name, count) => Array.from({ length: count }, (_, n) => `${name} ${n}`);
const about = { source: "manual" };

async function setUp() {
  const memory = await (await openStore("memory")).memory();
  const texts = async () => (await memory.list("u", { limit: 5_000 })).map(({ text }) => text).sort();
  return { memory, texts };
}

it("replaces a long document in small batches, and keeps the chunks that did not change", async () => {
  const { memory, texts } = await setUp();
  const [kept] = await replaceSource(memory, "u", chunks("old", 600), about);
  const sizes = [];
  const store = (scope, batch, options) => sizes.push(batch.length) && memory.store(scope, batch, options);
  const next = ["old 0", ...chunks("new", 100)];
  const stored = await replaceSource({ ...memory, store }, "u", next, about);
  expect([stored[0].id, Math.max(...sizes), await texts()]).toEqual([kept.id, 32, next.sort()]);
});

it("loses nothing when it is interrupted, and the next try leaves only the new document", async () => {
  const { memory, texts } = await setUp();
  const [old, next] = [chunks("old", 100), chunks("new", 100)];
  await replaceSource(memory, "u", old, about);
  let batches = 0;
  const store = (...args) => (++batches === 3 ? Promise.reject(new Error("The disk is full.")) : memory.store(...args));
  await expect(replaceSource({ ...memory, store }, "u", next, about)).rejects.toThrow("The disk is full.");
  expect(await texts()).toEqual(expect.arrayContaining(old));
  await replaceSource(memory, "u", next, about);
  expect(await texts()).toEqual(next.sort());
});

it("leaves exactly the last of several documents that are given for one source at once", async () => {
  const { memory, texts } = await setUp();
  const versions = [chunks("a", 100), [...chunks("a", 50), ...chunks("b", 50)], chunks("a", 70)];
  await Promise.all(versions.map((version) => replaceSource(memory, "u", version, about)));
  expect(await texts()).toEqual(versions[2].sort());
});
