import { expect, it } from "vitest";
import { asJson } from "./as-json.ts";

it("refuses a value whose copies would not fit in the heap, and takes it with a larger one", () => {
  const rows = Array.from({ length: 1_000 }, () => ({}));
  expect(() => asJson(rows, "The data", 100_000)).toThrow("The data has more values than fit in this process's memory");
  expect(asJson(rows, "The data", 1_000_000)).toEqual(rows);
});

it("counts depth along each path, and not across siblings", () => {
  const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));
  expect(asJson([nested(63), nested(63)], "It")).toHaveLength(2);
  expect(() => asJson([nested(2), nested(64)], "It")).toThrow("nested more than 64 deep");
});

it("says so if a value turns itself into nothing", () => {
  expect(() => asJson({ toJSON() {} }, "It")).toThrow("It must be plain JSON: it has no JSON form.");
});
