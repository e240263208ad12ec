import { expect, it, vi } from "vitest";
import { clock, fakeStore, launch, pass, saying } from "../harness.fixture.ts";

/** Three sessions that are queued before a sound one, and a worker whose view of those three is `spoiled`. */
async function sweeping(spoiled) {
  clock({ skipsWaits: false });
  const store = fakeStore();
  const front = await launch(saying("a", "ok"), { store, role: "front" });
  for (const session of ["bad 1", "bad 2", "bad 3", "good"]) await front.start("go", { session, runId: session });
  const error = vi.fn();
  const read = vi.fn(async (session, ...rest) => {
    const texts = await store.read(session, ...rest);
    return session.startsWith("bad") ? texts.map(spoiled) : texts;
  });
  const logger = { debug() {}, info() {}, warn() {}, error };
  const options = { store: { ...store, read }, role: "worker", sweepMs: 1000, concurrency: { sessions: 1 }, logger };
  await launch(saying("a", "ok"), options);
  await pass(60_000);
  return {
    status: (await store.run("good")).status,
    named: error.mock.calls.map(([{ session }]) => session),
    loads: read.mock.calls.filter(([session, after]) => session === "bad 1" && after === 0).length,
  };
}

it("names a damaged session once, loads it once, and serves the sessions behind it", async () => {
  const found = await sweeping((text) => text.slice(0, -5));
  expect(found).toEqual({ status: "done", named: ["bad 1", "bad 2", "bad 3"], loads: 1 });
});

it("names a session that loads but cannot be driven once, and tries it less and less often", async () => {
  const { loads, ...found } = await sweeping((text) => JSON.stringify({ ...JSON.parse(text), at: -1e300 }));
  expect(found).toEqual({ status: "done", named: ["bad 1", "bad 2", "bad 3"] });
  expect(loads).toBeLessThan(8);
});
