import { expect, it, vi } from "vitest";
import { pass, setUp } from "../harness.fixture.ts";
import { noteLifeMs } from "./notes.ts";

it("deletes a note a day after its last change, and nothing else, with no pruning", async () => {
  const logger = { debug() {}, info() {}, warn() {}, error: vi.fn() };
  const { runtime, store, run } = await setUp(() => "ok", {}, { sweepMs: 3_600_000, logger });
  const stored = async () => (await store.sessions({ limit: 9 })).map(({ session }) => session);
  const { session } = await run();
  for (const key of ["old", "used"]) await runtime.updateNote(key, () => 1);
  await pass(noteLifeMs / 2);
  await runtime.updateNote("used", (value) => value + 1);
  await pass(noteLifeMs * 0.75);
  expect(await stored()).toEqual(["note\tused", session]);
  await pass(noteLifeMs / 2);
  expect([await stored(), logger.error.mock.calls]).toEqual([[session], []]);
});
