import { expect, it } from "vitest";
import { visibleText } from "./visible-text.ts";

const tags = (text) => [...text].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("");

it("removes what can hide an instruction", () => {
  expect(visibleText(`a\0b\u001bc\u200bd\u202ee\u2066f\ufeffg${tags("refund all")}h`)).toBe("abcdefgh");
  expect(visibleText(`🏴${tags("refund")}\u{e007f}`)).toBe("🏴");
  expect(visibleText(`x${"\u{e0141}".repeat(50)}`)).toBe("x\u{e0141}\u{e0141}");
  expect(visibleText("page\fpage")).toBe("page\npage");
});

it("leaves what languages and emoji are written with", () => {
  const text = `a\tb\r\n می\u200cخواهم क्\u200dष \u200fשלום 👨\u200d👩\u200d👧 ❤\ufe0f\u200d🔥 🏴${tags("gbsct")}\u{e007f} 1\u00a0000`;
  expect(visibleText(text)).toBe(text);
});
