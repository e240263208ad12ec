import * as kit from "@agent/test-kit";
import { expect, it } from "vitest";
import { clock, createRuntime, fakeStore, scheduleRuns } from "../harness.fixture.ts";
import { playSchedules } from "./schedules.fixture.ts";

it("keeps its guarantees under crashes, timeouts, late results, answers, messages, cancellations, compaction and two drivers", async () => {
  const layers = { clock: clock({ skipsWaits: false }), openStore: fakeStore, createRuntime };
  const seen = await playSchedules(layers, scheduleRuns);

  if (process.env.BELAY_SCHEDULES) console.log(seen);
  expect(Object.keys(seen)).toEqual(
    expect.arrayContaining([
      ...["approve", "approve edited", "deny", "reply", "happened", "not-happened"].map(
        (how) => `interrupt.answered ${how}`,
      ),
      ...["expired", "withdrawn", "stopped", "reconciled", "late-result"].map((why) => `interrupt.closed ${why}`),
      ...["true", "false", "false too soon", "false running"].map((verdict) => `tool.reconciled ${verdict}`),
      ...[
        "tool.doubted timeout",
        "tool.doubted repeated",
        "tool.late",
        "tool.lingering",
        "tool.lingering paused",
        "run.recovered",
      ],
      "context.compacted threshold",
    ]),
  );
}, 7_200_000);

it("keeps them through a full disk, a database that is down, failed commits, lost answers and a clock that jumps", async () => {
  const time = clock({ skipsWaits: false });
  const openStore = () => kit.fakeStore({ now: time.steadyNow });
  const seen = await playSchedules(
    { clock: time, openStore, createRuntime, hasStoreFaults: true },
    Math.ceil(scheduleRuns / 2),
  );

  if (process.env.BELAY_SCHEDULES) console.log(seen);
  expect(Object.keys(seen)).toEqual(
    expect.arrayContaining([
      ...["full", "down", "failed", "lost", "lost, then down", "delayed", "clock forward", "clock back"],
      ...["starts store_full", "starts store_unreachable", "starts commit_unknown"],
      ...["tool.late", "tool.lingering requested", "run.recovered"],
    ]),
  );
}, 7_200_000);

it("keeps them when turns are rewound, and neither recalls their words nor repeats their writes", async () => {
  const layers = { clock: clock({ skipsWaits: false }), openStore: fakeStore, createRuntime, hasRewinds: true };
  const seen = await playSchedules(layers, Math.ceil(scheduleRuns / 4));

  if (process.env.BELAY_SCHEDULES) console.log(seen);
  expect(Object.keys(seen)).toEqual(
    expect.arrayContaining(["session.rewound", "tool.finished reused", "tool.late", "context.compacted threshold"]),
  );
}, 7_200_000);
