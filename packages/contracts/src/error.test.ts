import { expect, it, vi } from "vitest";
import { BelayError, isBelayError, isToolError, messageOf, ToolError } from "./error.ts";

it("knows errors made by another copy of this module, and no look-alike", async () => {
  vi.resetModules();
  const error = new (await import("./error.ts")).ToolError("No.");
  expect([error instanceof BelayError, isBelayError(error), isToolError(error)]).toEqual([false, true, true]);
  expect([isToolError(new BelayError("x", "No.")), isBelayError({ ...error })]).toEqual([false, false]);
});

it("warns once of each option of a ToolError that it cannot use, and is still a ToolError", () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const good = { code: "busy", class: "transient", retryAfterMs: 5, cause: 1 };
  const options = [good, { retryAfter: 5 }, { retryAfter: 6 }, { class: "retry" }, { retryAfterMs: "5" }];
  const errors = options.map((given) => new ToolError("Busy.", given));
  const warnings = warn.mock.calls.flat();
  warn.mockRestore();
  expect(errors.every(isToolError)).toBe(true);
  expect(warnings).toEqual(
    [/no option "retryAfter".*retryAfterMs/, /no class "retry"/, /a number/].map((words) =>
      expect.stringMatching(words),
    ),
  );
});

it("has words for anything thrown", () => {
  const thrown = [new Error("boom"), new RangeError(), "text", undefined, { status: 500 }, { big: 1n }];
  expect(thrown.map(messageOf)).toEqual([
    "boom",
    "RangeError",
    "text",
    "undefined",
    '{"status":500}',
    "an error that cannot be shown",
  ]);
});
