import { expect, it } from "vitest";
import { Transcript } from "./transcript.ts";

function heard(...events) {
  const transcript = new Transcript();
  for (const [type, data = {}, runId = "root"] of [["run.queued", { agent: "shop", input: [] }], ...events])
    transcript.onEvent({ type, data, runId, parentRunId: runId === "root" ? undefined : "root" });
  return transcript.threads;
}

/** A thread's entries in a few words each. */
const outline = ({ entries }) =>
  entries.map((entry) => {
    if (entry.type === "call") return `${entry.tool} ${entry.status}`;
    return entry.type === "child" ? outline(entry.thread) : (entry.text ?? entry.type);
  });
const says = (text, runId) => ["model.finished", { text, reasoning: "", calls: [] }, runId];
const asks = (callId, runId) => ["interrupt.opened", { interrupt: { id: "i", kind: "approval" }, callId }, runId];
const answers = (type, runId) => ["interrupt.answered", { interruptId: "i", answer: { type } }, runId];

const calls = (...inputs) => [
  "model.finished",
  { text: "", reasoning: "", calls: inputs.map((input, at) => ({ callId: `c${at}`, tool: "pay", arguments: input })) },
];

it("drops retracted text, and skips events that it does not know", () => {
  const [{ live }] = heard(
    ["text.delta", { text: "No" }],
    ["text.retracted"],
    ["novel"],
    ["text.delta", { text: "Yes" }],
  );
  expect(live.text).toBe("Yes");
});

it("keeps parallel children apart, and shows their interrupts at the top", () => {
  const [{ entries }] = heard(
    calls("1", "2"),
    ["run.queued", { agent: "a", input: [], callId: "c0" }, "a"],
    ["run.queued", { agent: "b", input: [], callId: "c1" }, "b"],
    ["text.delta", { text: "A" }, "a"],
    ["text.delta", { text: "B" }, "b"],
    ["interrupt.opened", { interrupt: { id: "i" } }, "b"],
  );
  expect(entries.map((entry) => entry.threads?.[0].live.text ?? entry.type)).toEqual(["A", "B", "interrupt"]);
});

it("marks as denied only the call that was asked about, and shows it below the question", () => {
  const threads = heard(calls('{"n":1}', '{"n":1}'), asks("c0"), ["run.paused"], answers("deny"));
  expect(threads.map(outline)).toEqual([["pay waiting", "interrupt"], ["pay denied"]]);
});

it("shows what a child does after an approval below that approval", () => {
  const threads = heard(
    calls("1"),
    ["run.queued", { agent: "clerk", input: [], callId: "c0" }, "a"],
    ["model.finished", { text: "Asking", reasoning: "", calls: [{ callId: "r", tool: "refund", arguments: "" }] }, "a"],
    asks("r", "a"),
    ["run.paused"],
    answers("approve", "a"),
    ["tool.finished", { callId: "r", output: "Refunded" }, "a"],
    says("Done", "a"),
    ["tool.finished", { callId: "c0", output: "Done" }],
    says("All done"),
  );
  expect(threads.map(outline)).toEqual([
    ["pay ok", "interrupt"],
    [["refund ok", "Done"], "All done"],
  ]);
  expect(outline(threads[0].entries[0].threads[0])).toEqual(["Asking"]);
});

it.each([
  ["cancelled", undefined, ["Half"]],
  ["cancelled", "Half a", ["Half a"]],
  ["blocked", undefined, []],
])("after the error %s with the stored text %s, keeps %j of a retracted reply", (code, text, kept) => {
  const threads = heard(
    ["text.delta", { text: "Half" }],
    ["text.retracted"],
    ["model.failed", { error: { code }, text }],
    ["run.finished", { status: "cancelled" }],
  );
  expect(threads.map(outline)).toEqual([kept]);
});
