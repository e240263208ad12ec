import { textOf } from "@agent/contracts";
import { expect, it } from "vitest";
import { itemsOf } from "../../core/history.ts";
import { emptySession } from "../../core/state.ts";
import { apply } from "../../machine/apply.ts";
import { decide } from "../../machine/decide.ts";

const text = (value) => [{ type: "text", text: value }];

/** Plays replies, each a list of "arguments=result". Says before which the model was told, and how the run failed. */
function play(replies, limits = {}) {
  let state = emptySession;
  const add = (event) => {
    state = apply(state, { run: "r", at: 0, ...event });
  };
  add({ type: "run.queued", agent: "a", input: [{ role: "user", content: text("go") }] });
  add({ type: "run.started", terms: { models: [{}], promptTokens: 0, limits: { steps: 99, ...limits } } });
  const told = [];
  for (const [step, reply] of [...replies, []].entries()) {
    for (const event of decide(state)[0].events ?? []) add(event);
    add({ type: "model.started" });
    if (/times in a row/.test(textOf(itemsOf(state.conversation.history).at(-1).content))) told.push(step + 1);
    const calls = reply.map((one, at) => ({ id: `${step}.${at}`, pair: one.split("=") }));
    const content = calls.map(({ id, pair }) => ({ type: "call", id, name: "look", arguments: pair[0] }));
    add({ type: "model.replied", usage: {}, content });
    const code = decide(state)[0].events?.[0].ending.error?.code;
    if (code) return { told, code, step: step + 1 };
    for (const { id: call, pair } of calls) add({ type: "tool.finished", call, result: { content: text(pair[1]) } });
  }
  return { told };
}

const times = (count, ...reply) => Array(count).fill(reply);

it.each([
  ["twice", times(2, "1=a"), []],
  ["three times", times(3, "1=a"), [4]],
  ["many times, with no limit", times(20, "1=a"), [4]],
  ["three times in one reply", times(1, "1=a", "1=a", "1=a"), [2]],
  ["in pairs", times(3, "1=a", "2=b"), [4]],
  ["with its keys in another order", [['{"a":1,"b":2}=a'], ['{"b":2,"a":1}=a'], ['{"a": 1, "b": 2}=a']], [4]],
  ["while its result changes", [["1=a"], ["1=a"], ["1=b"], ["1=b"]], []],
  ["with other arguments", [["1=a"], ["2=a"], ["3=a"]], []],
  [
    "beside calls that make progress",
    [
      ["1=a", "2=b"],
      ["1=a", "3=c"],
      ["1=a", "4=d"],
    ],
    [],
  ],
  ["in two loops", [...times(3, "1=a"), ...times(3, "2=a")], [4, 7]],
])("a call that is made %s", (_, replies, told) => {
  expect(play(replies)).toEqual({ told });
});

it("fails when the model asks again at the limit, before the call runs", () => {
  expect(play(times(9, "1=a"), { repeats: 3 })).toEqual({ told: [4], code: "stuck_in_loop", step: 4 });
  expect(play(times(9, "1=a"), { repeats: 2 })).toEqual({ told: [3], code: "stuck_in_loop", step: 3 });
  expect(play(times(9, "1=a"), { repeats: 5 })).toEqual({ told: [4], code: "stuck_in_loop", step: 6 });
});

it("goes on if the model heeds the notice", () => {
  expect(play([...times(3, "1=a"), ["2=b"]], { repeats: 3 })).toEqual({ told: [4] });
});
