import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { fakeClock, folderWith } from "../../packages/interface/src/harness.fixture.ts";
import { createRuntime, openStore } from "../../packages/interface/src/index.ts";
import { playSchedules } from "../../packages/orchestration/src/machine/schedules.fixture.ts";

// Orchestration plays many more of these on fakes. These few show that the guarantees do not depend on the fakes.
it("keeps its guarantees under seeded faults, on SQLite and the real executor", async () => {
  // The real store and executor read the system's clock, so it is that clock which must be faked.
  fakeClock();
  const layers = {
    clock: {
      after: (ms, callback) => setTimeout(callback, ms),
      advance: (ms) => vi.advanceTimersByTimeAsync(ms),
      clear: () => vi.clearAllTimers(),
    },
    openStore: () => openStore(`sqlite:${join(folderWith(), "belay.db")}`),
    createRuntime,
  };
  expect(Object.keys(await playSchedules(layers, 20))).toEqual(
    expect.arrayContaining(["interrupt.answered approve", "tool.doubted timeout", "tool.late", "run.recovered"]),
  );
}, 300_000);
