import { expect, it } from "vitest";
import { rowsOf } from "./rows.ts";
import { timelineOf } from "./timeline.ts";

const during = (from, to) => ({ at: new Date(from).toISOString(), until: new Date(to).toISOString() });
const model = (from, to) => ({ type: "model", usage: {}, ...during(from, to) });
const timeline = (to, nodes) => timelineOf(rowsOf({ type: "run", status: "done", nodes, ...during(0, to) }), to);

it("draws work to scale", () => {
  const { place, timeAt, folds } = timeline(10_000, [model(0, 9000), model(9100, 10_000)]);
  expect([folds, place(2500), timeAt(0.5), timeAt(1)]).toEqual([[], 0.25, 5000, 10_000]);
});

it("folds a day's wait, so that the work around it can be seen", () => {
  const day = 86_400_000;
  const { place, timeAt, folds } = timeline(day + 1000, [model(0, 1000), model(day, day + 1000)]);
  expect(folds).toEqual([{ from: 1000, to: day }]);
  expect(place(1000)).toBeGreaterThan(0.4);
  expect(timeAt(place(day + 500))).toBeCloseTo(day + 500);
});

it("places a run that took no time", () => {
  expect(timeline(0, []).place(0)).toBe(0);
});
