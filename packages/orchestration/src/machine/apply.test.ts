import { expect, it } from "vitest";
import { itemsOf } from "../core/history.ts";
import { emptySession } from "../core/state.ts";
import { apply } from "./apply.ts";
import { decide } from "./decide.ts";

const text = (value) => [{ type: "text", text: value }];
const terms = { manifest: "m", models: [{ name: "p/m" }], promptTokens: 0, limits: {}, retry: {} };
const usage = { durationMs: 1 };
const call = { call: "c", tool: "pay" };
const interrupt = { id: "i", kind: "unknown-outcome", runId: "r" };

/** A run that crashes inside a write, with the phase and the decision that follow each event. */
const story = [
  [{ type: "run.queued", agent: "a", input: [{ role: "user", content: text("go") }] }, "initializing", "activate"],
  [{ type: "run.started", terms }, "thinking", "model"],
  [{ type: "model.started" }, "thinking", ""],
  [
    { type: "model.replied", usage, content: [{ type: "call", id: "c", name: "pay", arguments: "{}" }] },
    "awaiting_tools",
    "prepare",
  ],
  [
    { type: "tool.prepared", ...call, prepared: { effect: "write", identity: "x", input: {} } },
    "awaiting_tools",
    "execute",
  ],
  [{ type: "tool.started", ...call, attempt: 1 }, "awaiting_tools", ""],
  [{ type: "run.recovered" }, "awaiting_tools", "activate"],
  [{ type: "run.continued", terms }, "awaiting_tools", "reconcile"],
  [{ type: "tool.reconciled", ...call, finding: { happened: null } }, "awaiting_tools", "ask"],
  [{ type: "interrupt.opened", call: "c", interrupt }, "awaiting_tools", "run.paused"],
  [{ type: "run.paused" }, "awaiting_answer", ""],
  [{ type: "interrupt.answered", interrupt: "i", answer: { type: "happened" } }, "tools_done", "activate"],
  [{ type: "run.continued", terms }, "tools_done", "model"],
  [{ type: "model.started" }, "thinking", ""],
  [{ type: "model.replied", usage, content: text("paid") }, "finalizing", "run.finished"],
  [{ type: "run.finished", ending: { status: "done", output: "paid" } }, "done", ""],
];
const events = story.map(([event], at) => ({ ...event, run: "r", at }));
const stateAfter = (count) => events.slice(0, count).reduce(apply, emptySession);
const plain = (state) =>
  JSON.stringify({ ...state, conversation: { ...state.conversation, history: itemsOf(state.conversation.history) } });

it("moves through the phases, and decides from the state alone", () => {
  const seen = story.map((_, at) => {
    const state = stateAfter(at + 1);
    return [
      state.runs[0].phase,
      decide(state)
        .map((command) => command.events?.[0].type ?? command.kind)
        .join(),
    ];
  });
  expect(seen).toEqual(story.map(([, phase, due]) => [phase, due]));
});

it("leaves every earlier state as it was, so that it can be applied to again", () => {
  const states = [emptySession];
  const before = [];
  for (const event of events) {
    before.push(plain(states.at(-1)));
    states.push(apply(states.at(-1), event));
  }
  const other = apply(states[3], { ...events[3], content: text("another reply") });
  expect(itemsOf(other.conversation.history).at(-1).content).toEqual(text("another reply"));
  expect(states.slice(0, -1).map(plain)).toEqual(before);
});

it("refuses a change of phase that is not in the table", () => {
  expect(() => apply(stateAfter(events.length), events[2])).toThrow("A run cannot go from done to thinking.");
});
