import { expect, it } from "vitest";
import { brief } from "./text.ts";

it("keeps a model's text from steering the terminal", () => {
  expect(brief("a\u001b[2J\r\nb\u009b\u202e 订单")).toBe("a\ufffd[2J b\ufffd\ufffd 订单");
});

it("cuts between characters", () => {
  expect(brief("🧗🧗🧗", 2)).toBe("🧗🧗…");
});
