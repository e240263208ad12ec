import { describe, expect, it } from "vitest";
import { encode } from "../../journal/codec.ts";
import { actionsForRow, progressOf } from "../../journal/stored-receipt.ts";
import { alreadyPendingResult } from "../pending-calls/repeats.ts";
import { actionsIn, emptyReceipt, receiptAfter } from "./receipt.ts";

const about = (call = "c") => ({ call, tool: "pay" });
const prepared = (effect = "write", call = "c") => ({
  type: "tool.prepared",
  ...about(call),
  prepared: { effect, input: { n: 1 }, identity: ["same"] },
});
const started = { type: "tool.started", ...about(), attempt: 1 };
const finished = (isError, mark) => ({ type: "tool.finished", ...about(), result: { isError }, durationMs: 0, mark });
const asked = (kind) => ({ type: "interrupt.opened", call: "c", interrupt: { id: "i", kind } });
const answered = (type, more) => ({ type: "interrupt.answered", interrupt: "i", answer: { type }, ...more });
const ended = (status) => ({ type: "run.finished", ending: { status }, usage: {} });
const reconciled = (finding) => ({ type: "tool.reconciled", ...about(), finding });
const crash = { type: "run.recovered" };
const timeout = { type: "tool.failed", ...about(), error: {} };

const inRun = (events) => events.map((event) => ({ run: "r", at: 0, ...event }));
const actionsAfter = (...events) => actionsIn(inRun(events).reduce(receiptAfter, emptyReceipt));

it("does not list a call that only repeats a pending one", () => {
  expect(actionsAfter(prepared(), { ...finished(true), result: alreadyPendingResult })).toEqual([]);
});

it.each([
  ["waits", "pending", [asked("approval")]],
  ["runs", "pending", [started]],
  ["gives a result", "done", [started, finished(false)]],
  ["refuses", "failed", [started, finished(true)]],
  ["throws part-way", "unknown", [started, finished(true, "uncertain")]],
  ["is denied", "denied", [asked("approval"), answered("deny")]],
  ["expires", "denied", [asked("approval"), { type: "interrupt.closed", interrupt: "i", reason: "expired" }]],
  ["is withdrawn", "denied", [asked("approval"), { type: "tool.withdrawn", ...about() }]],
  ["is cancelled unrun", "denied", [asked("approval"), ended("cancelled")]],
  ["is left unrun by a failure", "failed", [ended("failed")]],
  ["is resumed after that", "pending", [ended("failed"), prepared()]],
  ["outlives a crash unrun", "pending", [crash]],
  ["is cut off", "unknown", [started, crash]],
  ["is cut off and cancelled", "unknown", [started, crash, ended("cancelled")]],
  ["is found by reconcile", "done", [started, crash, reconciled({ happened: true })]],
  ["is looked for too soon", "unknown", [started, crash, reconciled({ happened: false, againAt: 9 })]],
  ["is due again", "pending", [started, crash, reconciled({ happened: false })]],
  ["is confirmed", "done", [started, crash, asked("unknown-outcome"), answered("happened")]],
  [
    "is ruled out later",
    "failed",
    [started, crash, ended("cancelled"), asked("unknown-outcome"), answered("not-happened")],
  ],
  [
    "is ruled out while it still runs, and cancelled",
    "unknown",
    [started, crash, asked("unknown-outcome"), answered("not-happened"), asked("unknown-outcome"), ended("cancelled")],
  ],
  ["ends late", "done", [started, crash, ended("cancelled"), { ...finished(false), type: "tool.late" }]],
  ["times out, and then refuses", "unknown", [started, timeout, started, finished(true)]],
  ["refuses twice", "failed", [started, { ...timeout, error: { noEffect: true } }, started, finished(true)]],
  [
    "has its result withheld",
    "done",
    [started, { type: "tool.held", ...about() }, asked("approval"), answered("deny")],
  ],
])("a call that %s is %s", (_, status, events) => {
  expect(actionsAfter(prepared(), ...events)).toEqual([{ callId: "c", tool: "pay", input: { n: 1 }, status }]);
});

it("has the arguments that a person edited", () => {
  const edited = answered("approve", { edited: { input: { n: 2 } } });
  expect(actionsAfter(prepared(), asked("approval"), edited)).toMatchObject([{ input: { n: 2 } }]);
});

it("keeps the model's order, and leaves out reads and invalid calls", () => {
  const content = ["a", "read", "c", "b"].map((id) => ({ type: "call", id, name: "pay" }));
  const events = [
    prepared("write", "b"),
    prepared("read", "read"),
    finished(true, "invalid"),
    prepared("idempotent", "a"),
  ];
  expect(actionsAfter({ type: "model.replied", content }, ...events).map(({ callId }) => callId)).toEqual(["a", "b"]);
});

it("lists one action once: not again when a round reuses it, or when the model repeats it after an unknown outcome", () => {
  expect(actionsAfter(prepared(), finished(false, "reused"))).toEqual([]);
  const again = [prepared("write", "d"), { type: "tool.doubted", ...about("d"), reason: "repeated" }];
  expect(actionsAfter(prepared(), started, finished(true, "uncertain"), ...again)).toMatchObject([{ callId: "d" }]);
});

describe("a stored run's actions", () => {
  const events = inRun([
    prepared(),
    started,
    crash,
    { ...prepared("write", "x"), run: "other" },
    reconciled({ happened: true }),
  ]);
  const store = { read: async (_, after, limit = Infinity) => events.slice(after, after + limit).map(encode) };
  const read = async (info, from = store) =>
    (await progressOf(from, { info: { runId: "r", status: "cancelled", ...info }, firstSeq: 1, seq: 3 })).actions;

  it("come from its row alone once they are settled", async () => {
    expect(await read({ actions: [{ status: "done" }] }, {})).toEqual([{ status: "done" }]);
  });

  it.each([[[started, crash]], [[started, crash, reconciled({ happened: false }), ended("cancelled")]]])(
    "are left out of a row while a late result could change them",
    (later) => {
      expect(actionsForRow(inRun([prepared(), ...later]).reduce(receiptAfter, emptyReceipt))).toBeUndefined();
    },
  );

  it.each([{}, { status: "running", actions: [] }])("come from the journal for the row %j", async (info) => {
    expect(await read(info)).toMatchObject([{ callId: "c", status: "done" }]);
  });
});
