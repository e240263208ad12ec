import { expect, it } from "vitest";
import { outputParts, partsOutput } from "./output-parts.ts";

it("takes an output for parts only if it was wrapped as parts", () => {
  const parts = [{ type: "image", mediaType: "image/png", data: "AA==" }];
  expect(outputParts(partsOutput(parts))).toEqual(parts);
  expect(outputParts(parts)).toEqual([{ type: "text", text: JSON.stringify(parts) }]);
});
