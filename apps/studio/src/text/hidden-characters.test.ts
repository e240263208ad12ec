import { expect, it } from "vitest";
import { revealed } from "./hidden-characters.ts";

it("reveals what prose hides, and leaves ordinary writing alone", () => {
  expect(revealed("pay\u202egpj\u001b[0m\n")).toBe("pay\\u202egpj\\u001b[0m\n");
  for (const text of ["👩\u200d💻 ❤\ufe0f", "می\u200cروم", "a\tb\r\n"]) expect(revealed(text)).toBe(text);
});
