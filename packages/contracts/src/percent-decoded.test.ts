import { expect, it } from "vitest";
import { percentDecoded } from "./percent-decoded.ts";

it.each([
  ["caf%C3%A9%20au%2flait", "café au/lait"],
  ["50%off%40home", "50%off@home"],
  ["%2541", "%41"],
  ["%FF-%41", "%FF-A"],
])("decodes %s", (text, meant) => {
  expect(percentDecoded(text)).toBe(meant);
});
