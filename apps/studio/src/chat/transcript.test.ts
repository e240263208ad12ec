import { expect, it } from "vitest";
import { Transcript } from "./transcript.ts";

function heard(...events) {
  const transcript = new Transcript();
  for (const [type, data = {}, runId = "root"] of [["run.queued", { agent: "shop", input: [] }], ...events])
    transcript.onEvent({ type, data, runId, parentRunId: runId === "root" ? undefined : "root" });
  return transcript.root;
}

const calls = (...inputs) => [
  "model.finished",
  { text: "", reasoning: "", calls: inputs.map((input, at) => ({ callId: `c${at}`, tool: "pay", arguments: input })) },
];

it("drops retracted text, and skips events that it does not know", () => {
  const { live } = heard(
    ["text.delta", { text: "No" }],
    ["text.retracted"],
    ["novel"],
    ["text.delta", { text: "Yes" }],
  );
  expect(live.text).toBe("Yes");
});

it("keeps parallel children apart, and shows their interrupts at the top", () => {
  const { entries } = heard(
    calls("1", "2"),
    ["run.queued", { agent: "a", input: [], callId: "c0" }, "a"],
    ["run.queued", { agent: "b", input: [], callId: "c1" }, "b"],
    ["text.delta", { text: "A" }, "a"],
    ["text.delta", { text: "B" }, "b"],
    ["interrupt.opened", { interrupt: { id: "i" } }, "b"],
  );
  expect(entries.map((entry) => entry.threads?.[0].live.text ?? entry.type)).toEqual(["A", "B", "interrupt"]);
});

it("marks as denied only the call that was asked about", () => {
  const { entries } = heard(
    calls('{"n":1}', '{"n":2}'),
    ["interrupt.opened", { interrupt: { id: "i", kind: "approval", tool: "pay", input: { n: 2 } } }],
    ["interrupt.answered", { interruptId: "i", answer: { type: "deny" } }],
  );
  expect(entries.slice(0, 2).map(({ status }) => status)).toEqual(["waiting", "denied"]);
});
