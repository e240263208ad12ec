// Full-text search over 100,000 memories of one scope. Words follow Zipf's law, as a language's do.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore } from "../dist/index.js";

let seed = 1;
const random = () => {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
};
const ranked = (size) => Math.floor(size ** random());
const word = () => `w${ranked(30_000)}`;
const character = () => String.fromCodePoint(0x4e00 + ranked(3_000));
const many = (count, make, between) => Array.from({ length: count }, make).join(between);

const folder = mkdtempSync(join(tmpdir(), "belay-bench-"));
const store = await openStore(`sqlite:${join(folder, "bench.db")}`);
const memory = await store.memory();
for (let batch = 0; batch < 100; batch++) {
  await memory.store(
    "u",
    Array.from({ length: 1_000 }, (_, at) => ({ text: at % 5 === 0 ? many(24, character, "") : many(16, word, " ") })),
  );
}

const queries = {
  "two words": () => many(2, word, " "),
  "eight words": () => many(8, word, " "),
  "the commonest words": () => "w1 w2 w3",
  "two Chinese characters": () => many(2, character, ""),
  "twelve Chinese characters": () => many(12, character, ""),
  "a message of 100 words": () => many(100, word, " "),
};
console.log("\nFull-text search over 100,000 memories, median and 95th percentile of 100 (target 50 ms):");
for (const [name, make] of Object.entries(queries)) {
  const times = [];
  for (let round = 0; round < 100; round++) {
    const query = make();
    const began = performance.now();
    await memory.search("u", query, { limit: 5 });
    times.push(performance.now() - began);
  }
  times.sort((a, b) => a - b);
  console.log(`  ${name.padEnd(27)}${times[50].toFixed(0).padStart(4)} ms ${times[95].toFixed(0).padStart(4)} ms`);
}
await store.close();
rmSync(folder, { recursive: true });
