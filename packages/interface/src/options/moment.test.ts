import { expect, it } from "vitest";
import { fakeClock } from "../harness.fixture.ts";
import { momentSchema } from "./moment.ts";

const nine = Date.UTC(2026, 2, 1, 9);

it.each([
  nine,
  String(nine),
  new Date(nine),
  "2026-03-01T09:00:00.000Z",
  "2026-03-01T10:00:00+01:00",
  "2026-03-01T09:00",
  "2026-03-01T09:00Z",
])("reads %j", (given) =>
  expect([momentSchema("start").parse(given), momentSchema("end").parse(given)]).toEqual([nine, nine]),
);

it("takes a date for all of its day", () => {
  expect(momentSchema("start").parse("2026-03-01")).toBe(Date.UTC(2026, 2, 1));
  expect(momentSchema("end").parse("2026-03-01")).toBe(Date.UTC(2026, 2, 2));
});

it("counts an age back from now", () => {
  fakeClock();
  expect(momentSchema("start").parse("1.5h")).toBe(Date.now() - 5_400_000);
});
