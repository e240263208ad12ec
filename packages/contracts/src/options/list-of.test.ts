import { expect, it } from "vitest";
import * as z from "zod";
import { given } from "./check.ts";
import { listOf } from "./list-of.ts";

it("reports only the first item of a long list that does not fit", () => {
  const items = [1, 2, ...Array(1_000).fill("x")];
  expect(listOf(z.array(z.number())).safeParse(items).error.issues).toMatchObject([{ path: [2] }]);
});

it("refuses a list that is too long before it looks at any item", () => {
  let looks = 0;
  const list = listOf(z.array(z.custom(() => ++looks)), 2);
  expect(() => given(list, [1, 2, 3], "Rows")).toThrow("Rows: this has 3 items, and may have at most 2.");
  expect([looks, given(list, [1, 2], "Rows")]).toEqual([0, [1, 2]]);
});
