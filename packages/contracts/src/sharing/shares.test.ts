import { expect, it } from "vitest";
import { ownLimit, Shares } from "./shares.ts";

/** Lets the scope take every place that it can, and gives how many it then holds. */
function flood(shares: Shares, scope: string, total: number, isShared = true): number {
  while (shares.hasRoom(scope, { total, own: Infinity, isShared })) shares.add(scope, 1);
  return shares.heldBy(scope);
}

it.each([
  [2, [1, 1]],
  [4, [3, 1]],
  [10, [8, 1, 1]],
  [32, [28, 2, 1, 1]],
  [100, [90, 5, 1, 1, 1, 1, 1]],
])("gives out %i places to scopes that flood one after another as %j", (total, expected) => {
  const shares = new Shares();
  expect([...expected, 0].map((_, at) => flood(shares, `s${at}`, total))).toEqual([...expected, 0]);
});

it("keeps nothing in reserve where no scope is in use", () => {
  expect([1, 2, 100].map((total) => flood(new Shares(), "", total, false))).toEqual([1, 2, 100]);
});

it.each([10, 32, 4_000])("evens out three floods of %i places as places are freed, and keeps room", (total) => {
  const [shares, scopes] = [new Shares(), ["a", "b", "c"]];
  for (const scope of scopes) flood(shares, scope, total);
  for (let round = 0; round < total; round++) {
    for (const freed of scopes) {
      shares.add(freed, -1);
      for (const scope of scopes) flood(shares, scope, total);
    }
  }
  const held = scopes.map((scope) => shares.heldBy(scope));
  expect(Math.max(...held) - Math.min(...held)).toBeLessThanOrEqual(Math.max(3, total / 10));
  expect(shares.hasRoom("quiet", { total, own: Infinity, isShared: true })).toBe(true);
});

it("finds a scope's own limit by its name, whatever that is", () => {
  const limits = { perScope: { queue: 2 }, scopes: { big: { queue: 9 }, other: {} } };
  const scopes = ["big", "other", "constructor", undefined];
  expect(scopes.map((scope) => ownLimit(limits, "queue", scope))).toEqual([9, 2, 2, Infinity]);
});
