import { expect, it } from "vitest";
import { HeadAndTail } from "./head-and-tail.ts";

it.each([
  [["abc", "def"], "abcdef"],
  [["abc", "defg"], "abc\n[1 characters left out]\nefg"],
  [[..."abcdefghijklmnopqrstuvwxyz"], "abc\n[20 characters left out]\nxyz"],
  [["😀".repeat(20)], "😀\n[36 characters left out]\n😀"],
])("keeps six characters of %j", (pieces, expected) => {
  const kept = new HeadAndTail(6);
  for (const piece of pieces) kept.add(piece);
  expect(kept.text()).toBe(expected);
});

it("takes more than a string can hold", () => {
  const kept = new HeadAndTail(2);
  const piece = "x".repeat(2 ** 20);
  for (let count = 0; count < 600; count++) kept.add(piece);
  expect(kept.text()).toBe(`x\n[${600 * 2 ** 20 - 2} characters left out]\nx`);
});
