import { expect, it } from "vitest";
import { isNamedBy } from "./tool-names.ts";

it.each([
  ["refund", "refund", true],
  ["refund", "refund_all", false],
  ["*", "anything", true],
  ["shop_*", "shop_refund", true],
  ["shop_*", "my_shop_refund", false],
  ["*_file", "read_files", false],
  ["a*b*c", "a_b_c", true],
  ["a*b*c", "a_c", false],
  ["read_*_file", "read_file", false],
  ["a.b", "a_b", false],
])("matches the pattern %s against %s: %s", (pattern, name, isMatch) => {
  expect(isNamedBy(["other", pattern], name)).toBe(isMatch);
});
