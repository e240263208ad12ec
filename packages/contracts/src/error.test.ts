import { expect, it, vi } from "vitest";
import { BelayError, isBelayError, isToolError, messageOf } from "./error.ts";

it("knows errors made by another copy of this module, and no look-alike", async () => {
  vi.resetModules();
  const error = new (await import("./error.ts")).ToolError("No.");
  expect([error instanceof BelayError, isBelayError(error), isToolError(error)]).toEqual([false, true, true]);
  expect([isToolError(new BelayError("x", "No.")), isBelayError({ ...error })]).toEqual([false, false]);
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
