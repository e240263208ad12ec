import { expect, onTestFinished } from "vitest";
import { pairsEmbedder } from "../memory/memory.fixture.ts";
import { openStore } from "../open-store.ts";

/** Opens a store, and closes it after the test. */
export async function opened(url) {
  const store = await openStore(await url);
  onTestFinished(() => store.close());
  return store;
}

/** Uses every kind of connection that a store has: its own, its memory's, the relay's and the queue's. */
export async function useWholeCluster(url) {
  const store = await opened(url);
  expect(await store.append("s", { expectedSeq: 0, events: ["1"], dueAt: null })).toBe("stored");
  expect(await store.renew("s", await store.acquire("s", 60_000), 60_000)).toBe(1);
  const memory = await store.memory({ embedder: pairsEmbedder });
  await memory.store("u", [{ text: "marathon" }]);
  expect(await memory.search("u", "arathonist", { limit: 1 })).toMatchObject([{ text: "marathon" }]);

  const errors = [];
  const queue = await store.cluster.queue({ concurrency: 1, onError: (error) => errors.push(error) });
  const [sender, hearer] = [await store.cluster.relay(), await store.cluster.relay()];
  onTestFinished(() => Promise.all([queue, sender, hearer].map((one) => one.close())));
  const heard = new Promise((onMessage) => hearer.listen({ onMessage, onGap() {} }));
  queue.listen((session) => sender.send(session));
  await queue.wake("s", 0);
  expect([await heard, errors]).toEqual(["s", []]);
}
