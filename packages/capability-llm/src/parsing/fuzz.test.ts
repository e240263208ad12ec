// Calls in text, damaged at random. BELAY_FUZZ_RUNS makes the search longer.
import fc from "fast-check";
import { expect, it } from "vitest";
import { parsers } from "./parsers.ts";
import { react, read, tagged, tools, untagged } from "./text-calls/formats.fixture.ts";

const numRuns = Number(process.env.BELAY_FUZZ_RUNS ?? 200) * 2;
const made = [
  { name: "save_note", input: { title: "Ferry", days: 12, tags: ["a", { b: null }] } },
  { name: "notes.list", input: {} },
];
const samples = Object.values({ ...tagged, ...untagged, react }).flatMap((write) => [
  write(made),
  write(made.slice(0, 1)),
]);

/** The tags, words and single characters of every format, and some that belong to none. */
const tokens = [
  ...new Set(samples.flatMap((sample) => sample.match(/<[^<>]*>|\[[A-Z_]+\]|\w+|./gsu))),
  ...["<think>", "</think>", "Final Answer:", "\\", "\\u", "'", "'''", "\r", "\0", "\ud83d", "__proto__", "1e999", "-"],
  ...["[", '{"a":', "{a:", "("].map((opener) => opener.repeat(20_000)),
];

const place = fc.noBias(fc.nat());
const edit = fc.tuple(place, fc.constantFrom(0, 0, 1, 2, 10), fc.oneof(fc.constant(""), fc.constantFrom(...tokens)));
const reply = fc.tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 4 })).map(edited);

function edited([sample, edits]) {
  let text = sample;
  for (const [where, dropped, added] of edits) {
    const at = where % (text.length + 1);
    text = text.slice(0, at) + added + text.slice(at + dropped);
  }
  return text;
}

it.each(Object.keys(parsers))("the %s parser never throws, and runs nothing of a reply with a problem", (name) => {
  const property = fc.property(reply, (text) => {
    const { content, problem } = parsers[name].parse({ content: [{ type: "text", text }] }, tools);
    const calls = content.filter(({ type }) => type === "call");
    if (problem || name === "native") expect(calls).toEqual([]);
    for (const call of calls) expect([typeof call.name, typeof call.arguments]).toEqual(["string", "string"]);
  });
  fc.assert(property, { seed: 21, numRuns });
});

it("streams the same text however a damaged reply is split", () => {
  const property = fc.property(reply, fc.integer({ min: 1, max: 40 }), (text, size) => {
    expect(read(parsers.auto, text, size).shown).toBe(read(parsers.auto, text, text.length || 1).shown);
  });
  fc.assert(property, { seed: 22, numRuns });
});
