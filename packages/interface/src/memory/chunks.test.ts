import fc from "fast-check";
import { expect, it } from "vitest";
import { chunksOf } from "./chunks.ts";

it("puts the headings above a chunk at its start, and takes none from code", () => {
  const document =
    "Intro.\n\n# Shop\n## Returns ##\nWithin 30 days.\n\n```sh\n# not a heading\n\nls\n```\n## Closed on Sundays\n\nShipping\n--------\nFree.";
  const chunks = [
    "Intro.",
    "Shop > Returns\nWithin 30 days.\n\n```sh\n# not a heading\n\nls\n```",
    "Shop > Closed on Sundays",
    "Shop > Shipping\nFree.",
  ];
  expect(chunksOf(document)).toEqual(chunks);
  expect(chunksOf(document.replaceAll("\n", " \r\n"))).toEqual(chunks);
  expect(chunksOf(" \n")).toEqual([]);
});

it("splits a long paragraph between sentences, in Chinese too", () => {
  for (const sentence of ["The lamp is on its way. ", "您的订单已经发货了。"]) {
    const chunks = chunksOf(sentence.repeat(300));
    expect(chunks.length).toBeGreaterThan(2);
    for (const chunk of chunks) expect(chunk.replaceAll(sentence.trim(), "").trim()).toBe("");
  }
});

it("loses no text and cuts no character, whatever the document", () => {
  const piece = fc.constantFrom("word ", "🧗".repeat(700), "\n", "\n\n", "```\n", "x".repeat(999), "。");
  const property = fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
    const chunks = chunksOf(pieces.join(""));
    expect(chunks.join("").replace(/\s/g, "")).toBe(pieces.join("").replace(/\s/g, ""));
    expect(chunks.every((chunk) => chunk.length <= 1_000 && chunk.isWellFormed())).toBe(true);
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});

it("keeps the end of a very long heading", () => {
  expect(chunksOf(`# ${"word ".repeat(100)}last\n\nText.`).join()).toContain("last");
});
