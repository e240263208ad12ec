import { fakeStore } from "@agent/test-kit";
import { expect, it } from "vitest";
import { countByScope } from "./count-by-scope.ts";

it("counts the unfinished runs of a store that cannot, over several pages", async () => {
  const store = fakeStore(Date);
  const rows = [...Array(501).fill(["a", "queued"]), ["a", "running"], [undefined, "running"], ["b", "done"]];
  const runs = rows.map(([scope, status], at) => ({ id: `r${at}`, session: "s", scope, status, json: "{}" }));
  await store.append("s", { expectedSeq: 0, events: ["1"], dueAt: null, runs });
  expect(await countByScope({ ...store, countByScope: undefined })).toEqual([{ scope: "a", count: 502 }, { count: 1 }]);
});
