import fc from "fast-check";
import { expect, it } from "vitest";
import { canonicalJson, copyJson, mapStrings } from "./json.ts";

it("copies a value as a round trip through JSON does", () => {
  const key = fc.oneof(fc.string(), fc.constantFrom("__proto__", "toJSON"));
  const anything = fc.anything({ key, withDate: true, withMap: true, withNullPrototype: true, withSparseArray: true });
  const property = fc.property(anything, (value) => {
    expect(copyJson({ value })).toStrictEqual(JSON.parse(JSON.stringify({ value })));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

it("sorts keys at any depth, and keeps the order of lists", () => {
  expect(canonicalJson({ b: [{ d: 1, c: 2 }, 0], a: null })).toBe('{"a":null,"b":[{"c":2,"d":1},0]}');
});

it("changes every string and key, at any depth", () => {
  expect(mapStrings({ a: ["b", { c: 1 }] }, (text) => text.toUpperCase())).toEqual({ A: ["B", { C: 1 }] });
});
