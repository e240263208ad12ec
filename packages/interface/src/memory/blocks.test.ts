import fc from "fast-check";
import { expect, it } from "vitest";
import { blocksOf } from "./blocks.ts";

it("finds the same blocks whatever the size of the windows in which it parses", async () => {
  const line = fc.constantFrom(
    "text",
    "",
    "",
    "# Title",
    "## Sub",
    "---",
    "===",
    "```",
    "````",
    "~~~",
    "    code",
    "#",
  );
  const document = fc
    .tuple(fc.array(line, { maxLength: 25, size: "max" }), fc.constantFrom("\n", "\r\n", "\r"))
    .map(([lines, end]) => lines.join(end));
  const property = fc.asyncProperty(document, fc.integer({ min: 1, max: 30 }), async (text, length) => {
    expect(await blocksOf(text, length)).toEqual(await blocksOf(text, text.length + 1));
  });
  await fc.assert(property, { seed: 6, numRuns: 500 });
});
