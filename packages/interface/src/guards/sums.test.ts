import { expect, it } from "vitest";
import { hasWrongConversion } from "./sums.ts";

it.each([
  ["I refunded 900 cents (or $9.00).", false],
  ["I refunded $9 (900 cents).", false],
  ["I refunded 900 cents ($18 was the price).", false],
  ["I refunded 900 cents (or $4.50).", true],
  ["I refunded $9 (90 cents).", true],
  ["I refunded 900 cents, which is $90.", true],
])("%j has a wrong conversion: %s", (text, expected) => {
  expect(hasWrongConversion(text)).toBe(expected);
});
