import fc from "fast-check";
import { expect, it } from "vitest";
import { chunksOf } from "./chunks.ts";

it("puts the headings above a chunk at its start, and takes none from code", async () => {
  const document =
    "Intro.\n\n# Shop\n## Returns ##\nWithin 30 days.\n\n```sh\n# not a heading\n\nls\n```\n## Closed on Sundays\n\nShipping\n--------\nFree.";
  const chunks = [
    "Intro.",
    "Shop > Returns\nWithin 30 days.\n\n```sh\n# not a heading\n\nls\n```",
    "Shop > Closed on Sundays",
    "Shop > Shipping\nFree.",
  ];
  expect(await chunksOf(document)).toEqual(chunks);
  expect(await chunksOf(document.replaceAll("\n", " \r\n"))).toEqual(chunks);
  expect(await chunksOf(" \n")).toEqual([]);
});

it("splits a long paragraph between sentences, in Chinese too", async () => {
  for (const sentence of ["The lamp is on its way. ", "您的订单已经发货了。"]) {
    const chunks = await chunksOf(sentence.repeat(300));
    expect(chunks.length).toBeGreaterThan(2);
    for (const chunk of chunks) expect(chunk.replaceAll(sentence.trim(), "").trim()).toBe("");
  }
});

it("loses no text and cuts no character, whatever the document", async () => {
  const piece = fc.constantFrom("word ", "🧗".repeat(700), "\n", "\n\n", "```\n", "x".repeat(999), "。");
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 30 }), async (pieces) => {
    const chunks = await chunksOf(pieces.join(""));
    expect(chunks.join("").replace(/\s/g, "")).toBe(pieces.join("").replace(/\s/g, ""));
    expect(chunks.every((chunk) => chunk.length <= 1_000 && chunk.isWellFormed())).toBe(true);
  });
  await fc.assert(property, { seed: 2, numRuns: 300 });
});

it("keeps the end of a very long heading", async () => {
  expect((await chunksOf(`# ${"word ".repeat(100)}last\n\nText.`)).join()).toContain("last");
});

it.each([
  ["front matter as text", "---\ntitle: Returns\n---\n\nFree.", "---\ntitle: Returns\n---\n\nFree."],
  ["code with the line above it", "Run:\n```\nls\n```\nDone.", "Run:\n```\nls\n```\nDone."],
  ["a heading that has a full-width space", "#\u3000退货\n七天。", "退货\n七天。"],
])("reads %s", async (_, document, chunk) => {
  expect(await chunksOf(document)).toEqual([chunk]);
});
