import { expect, it } from "vitest";
import { clip, sliceWhole } from "./clip.ts";

it("never cuts through a character", () => {
  expect([sliceWhole("a🧗b", 0, 2), sliceWhole("a🧗b", 2, 4), sliceWhole("a🧗b", 1, 3)]).toEqual(["a", "b", "🧗"]);
});

it("marks only a text that it has shortened", () => {
  expect([clip("abc", 3), clip("abcd", 3)]).toEqual(["abc", "abc…"]);
});
