import { expect, it } from "vitest";
import { exactJson, revealed } from "./hidden-characters.ts";

it("writes JSON with nothing invisible, which parses to the same value", () => {
  const value = { "k\u200b": "a\u202e\u00a0\u3164\u{e0041}\n b" };
  expect(exactJson(value)).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(exactJson(value))).toEqual(value);
});

it("reveals what prose hides, and leaves ordinary writing alone", () => {
  expect(revealed("pay\u202egpj\u001b[0m\n")).toBe("pay\\u202egpj\\u001b[0m\n");
  for (const text of ["👩\u200d💻 ❤\ufe0f", "می\u200cروم", "a\tb\r\n"]) expect(revealed(text)).toBe(text);
});
