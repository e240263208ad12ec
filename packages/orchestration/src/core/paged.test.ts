import { expect, it } from "vitest";
import { findChange, grouped, keyedBy, listOf, matching, paged, plusItem, soonest } from "./paged.ts";

const byId = keyedBy(({ id }) => id);
const numbered = (length) => Array.from({ length }, (_, at) => ({ id: `i${at}`, n: at }));

it("answers as an array would, through thousands of changes, and leaves each earlier version as it was", () => {
  const [even, byDigit, least] = [
    matching(({ n }) => n % 2 === 0),
    grouped(({ n }) => `${n % 10}`),
    soonest(({ n }) => n),
  ];
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
  let array = numbered(400);
  let list = paged(array);
  const first = list;
  for (let turn = 0; turn < 2_000; turn++) {
    const [item, action] = [{ id: `i${below(600)}`, n: below(1_000) }, below(3)];
    const known = array.find(({ id }) => id === item.id);
    expect(byId.find(list, item.id)).toBe(known);
    if (action === 0) [array, list] = [array.filter((one) => one !== known), byId.remove(list, item.id)];
    else if (!known) [array, list] = [[...array, item], plusItem(list, item)];
    else {
      const next = byId.change(list, item.id, () => item);
      expect(findChange(list, next, (was, is) => was !== is)).toEqual([known, item]);
      [array, list] = [array.map((one) => (one === known ? item : one)), next];
    }
    if (turn % 50 > 0) continue;
    expect(listOf(list)).toEqual(array);
    expect(even(list, 150)).toEqual(array.filter(({ n }) => n % 2 === 0).slice(0, 150));
    expect(byDigit(list, "7")).toEqual(array.filter(({ n }) => n % 10 === 7));
    expect(least(list).item).toBe(array.reduce((a, b) => (b.n < a.n ? b : a)));
  }
  expect(listOf(first)).toEqual(numbered(400));
});

it("reads no more items after a change in a long list than in a short one", () => {
  const reads = (length) => {
    let count = 0;
    const negative = matching(({ n }) => ++count > 0 && n < 0);
    const list = paged(numbered(length));
    negative(list);
    count = 0;
    expect(negative(byId.change(list, "i5", (item) => ({ ...item, n: -1 })))).toEqual([{ id: "i5", n: -1 }]);
    return count;
  };
  expect(reads(12_800)).toBe(reads(128));
});
