import { expect, it } from "vitest";
import { outputParts, outputText, partsOutput } from "./tool.ts";

it.each([
  ["text", "text"],
  [undefined, "null"],
  [{ id: 2n ** 64n }, '{"id":"18446744073709551616"}'],
  [new Map([["lamp", new Set([1, 2])]]), '{"lamp":[1,2]}'],
  [[new Error("No stock.")], '[{"error":"No stock."}]'],
])("writes a tool's output for the model (%#)", (output, text) => {
  expect(outputText(output)).toBe(text);
});

it("says that the tool finished when its output cannot be written", () => {
  const circular = {};
  circular.self = circular;
  expect(outputText(circular)).toMatch(/^The tool finished/);
});

it("takes an output for parts only if it was wrapped as parts", () => {
  const parts = [{ type: "image", mediaType: "image/png", data: "AA==" }];
  expect(outputParts(partsOutput(parts))).toEqual(parts);
  expect(outputParts(parts)).toEqual([{ type: "text", text: JSON.stringify(parts) }]);
});
