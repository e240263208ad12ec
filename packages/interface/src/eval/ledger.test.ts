import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { folderWith } from "../folder.fixture.ts";
import { Ledger } from "./ledger.ts";

/** An evaluation that has stored some runs and has not finished, and a function that opens the next one. */
function cutOff() {
  const folder = folderWith();
  const open = ({ subject = "a", fingerprint = [{ check: () => 1 }], fresh = false } = {}) =>
    new Ledger(folder, "tasks.yaml", subject, fingerprint, fresh);
  const first = open();
  writeFileSync(first.store, "runs");
  return { first, open };
}

it.each([
  ["goes on with the runs of one that was cut off", {}, true],
  ["starts over when told to", { fresh: true }, false],
  ["starts over after a change to a function that its results depend on", { fingerprint: [{ check: () => 2 }] }, false],
  ["keeps apart from another evaluation of the same data set", { subject: "b" }, false],
])("%s", (_, change, isResumed) => {
  const next = cutOff().open(change);
  expect([next.isResumed, existsSync(next.store)]).toEqual([isResumed, isResumed]);
});

it("starts over after one that finished, and remembers its models' versions", () => {
  const { first, open } = cutOff();
  first.finish({ m: ["v1"] });
  expect(open()).toMatchObject({ isResumed: false, modelVersions: { m: ["v1"] } });
});

it("refuses to start while another process runs the same evaluation", () => {
  const { first, open } = cutOff();
  const stateFile = first.store.replace(/db$/, "json");
  writeFileSync(stateFile, JSON.stringify({ ...JSON.parse(readFileSync(stateFile, "utf8")), pid: process.ppid }));
  expect(() => open({ fresh: true })).toThrow(/is running this evaluation/);
  expect(existsSync(first.store)).toBe(true);
});
