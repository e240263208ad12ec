import fc from "fast-check";
import { expect, it } from "vitest";
import { copyJson } from "./json.ts";

it("copies a value as a round trip through JSON does", () => {
  const key = fc.oneof(fc.string(), fc.constantFrom("__proto__", "toJSON"));
  const anything = fc.anything({ key, withDate: true, withMap: true, withNullPrototype: true, withSparseArray: true });
  const property = fc.property(anything, (value) => {
    expect(copyJson({ value })).toStrictEqual(JSON.parse(JSON.stringify({ value })));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
