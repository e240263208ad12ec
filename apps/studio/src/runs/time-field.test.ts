import { expect, it } from "vitest";
import { fieldOf, instantOf } from "./time-field.ts";

it("takes a day for all of it, in the reader's zone", () => {
  const day = { type: "date", value: "2026-03-31" };
  const [since, until] = [instantOf("since", day), instantOf("until", day)];
  expect([since, until]).toEqual([new Date(2026, 2, 31).toISOString(), new Date(2026, 3, 1).toISOString()]);
  expect([fieldOf("since", since), fieldOf("until", until)]).toEqual([day, day]);
});

it("shows what a link has brought, if that is not a whole day", () => {
  const time = new Date(2026, 2, 1, 9, 30).toISOString();
  expect(fieldOf("until", time)).toEqual({ type: "datetime-local", value: "2026-03-01T09:30" });
  expect(fieldOf("since", "7d")).toEqual({ type: "text", value: "7d" });
});
