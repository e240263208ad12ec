import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { fakeClock, folderWith } from "../../packages/interface/src/harness.fixture.ts";
import { createRuntime, openStore } from "../../packages/interface/src/index.ts";
import { playSchedules } from "../../packages/orchestration/src/machine/schedules.fixture.ts";

// Orchestration plays many more of these on fakes. These few show that the guarantees do not depend on the fakes.
function realLayers() {
  // The real store and executor read the system's clock, so it is that clock which must be faked.
  fakeClock();
  return {
    clock: {
      after: (ms, callback) => setTimeout(callback, ms),
      advance: (ms) => vi.advanceTimersByTimeAsync(ms),
      shift: (ms) => vi.setSystemTime(Date.now() + ms),
      clear: () => vi.clearAllTimers(),
    },
    openStore: () => openStore(`sqlite:${join(folderWith(), "belay.db")}`),
    createRuntime,
  };
}

it("keeps its guarantees under seeded faults, on SQLite and the real executor", async () => {
  expect(Object.keys(await playSchedules(realLayers(), 20))).toEqual(
    expect.arrayContaining(["interrupt.answered approve", "tool.doubted timeout", "tool.late", "run.recovered"]),
  );
}, 300_000);

it("keeps them when that store fails and the clock jumps", async () => {
  expect(Object.keys(await playSchedules({ ...realLayers(), hasStoreFaults: true }, 8))).toEqual(
    expect.arrayContaining(["full", "down", "clock back", "clock forward"]),
  );
}, 300_000);
