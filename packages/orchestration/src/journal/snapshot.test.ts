import { expect, it } from "vitest";
import { historyOf } from "../core/history.ts";
import { emptySession, withConversation } from "../core/state.ts";
import { fromSnapshot, isOutdated, toSnapshot } from "./snapshot.ts";

const stateOf = (count, text) => {
  const messages = Array.from({ length: count }, () => ({ role: "user", content: [{ type: "text", text }] }));
  return { ...withConversation(emptySession, { history: historyOf(messages) }), seq: 7 };
};

it.each([0, 1, 3, 4])("is JSON, and gives back a history of %i long messages", async (count) => {
  const state = stateOf(count, "a,\n订\ud800".repeat(10_000));
  const snapshot = await toSnapshot(state);
  expect([await fromSnapshot(snapshot), JSON.parse(snapshot.text).messages.length]).toEqual([state, count]);
});

it("is not used, nor taken for an outdated one, once it is cut or changed anywhere", async () => {
  const { seq, text } = await toSnapshot(stateOf(2, "hello"));
  for (let at = text.indexOf('"state"'); at < text.length; at++) {
    for (const damaged of [text.slice(0, at), `${text.slice(0, at)}~${text.slice(at + 1)}`])
      expect([await fromSnapshot({ seq, text: damaged }), isOutdated({ seq, text: damaged })]).toEqual([
        undefined,
        false,
      ]);
  }
  expect(await fromSnapshot({ seq: seq + 1, text })).toBeUndefined();
  expect(isOutdated({ seq, text: '{"version":"1.1","state":{}}' })).toBe(true);
});
