import { expect, it } from "vitest";
import { describeStore } from "./describe-store.ts";
import { memoryStore } from "./memory-store.ts";

async function failuresOf(breakStore) {
  const tests = [];
  const runner = { describe: (_, body) => body(), it: (name, body) => tests.push([name, body]) };
  describeStore("broken", () => breakStore(memoryStore()), runner);
  const failures = [];
  for (const [name, body] of tests) await body().catch(() => failures.push(name));
  return failures;
}

it("catches a store that ignores epochs", async () => {
  const failures = await failuresOf((store) => ({
    ...store,
    append: (session, batch) => store.append(session, { ...batch, epoch: undefined }),
  }));
  expect(failures).toContain("fences a driver whose lease was taken over");
});

it("catches a store that checks the seq outside its transaction", async () => {
  const failures = await failuresOf((store) => ({
    ...store,
    async append(session, batch) {
      if (((await store.head(session))?.seq ?? 0) !== batch.expectedSeq) return store.append(session, batch);
      for (let expectedSeq = batch.expectedSeq; ; expectedSeq++) {
        const result = await store.append(session, { ...batch, expectedSeq });
        if (result !== "moved") return result;
      }
    },
  }));
  expect(failures).toEqual(["lets exactly one of several racing writers win each place"]);
});
