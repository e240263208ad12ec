import { expect, it } from "vitest";
import { decode, encode } from "./codec.ts";

const place = { session: "s", seq: 4 };
const event = { type: "run.stopping", run: "r", ending: { status: "cancelled" }, at: 1 };

it("stores the version with each event", () => {
  expect(encode(event)).toBe('{"v":1,"type":"run.stopping","run":"r","ending":{"status":"cancelled"},"at":1}');
  expect(decode(encode(event), place)).toEqual(event);
});

it("migrates an older event through each later version as it is read", () => {
  const migrations = [
    (old) => ({ ...old, type: "run.stopping" }),
    ({ status, ...old }) => ({ ...old, ending: { status } }),
  ];
  const stored = [
    { v: 1, type: "run.halting", run: "r", status: "cancelled", at: 1 },
    { v: 2, type: "run.stopping", run: "r", status: "cancelled", at: 1 },
    { v: 3, ...event },
  ];
  for (const one of stored) expect(decode(JSON.stringify(one), place, migrations)).toEqual(event);
});

it.each(["{", "[]", '{"type":"run.paused"}', '{"v":1,"type":"run.stopping","run":"r","at":1}'])(
  "names the place of %s",
  (text) => {
    expect(() => decode(text, place)).toThrow('Event 4 of session "s" is damaged.');
  },
);
