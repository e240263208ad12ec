import { expect, it } from "vitest";
import { pairingFault, textPart } from "./message.ts";

const user = { role: "user", content: [textPart("hi")] };
const calls = (...ids) => ({ role: "assistant", content: ids.map((id) => ({ type: "call", id })) });
const results = (...ids) => ({ role: "tool", content: ids.map((callId) => ({ type: "result", callId })) });

it.each([
  [[user, calls("a", "b"), results("a", "b"), user], undefined],
  [[user, calls("a")], "the calls [a] have no results"],
  [[calls("a", "b"), results("a")], "message 2 must hold results for [a, b], but holds [a]"],
  [[user, results("a")], "message 2 must hold results for [], but holds [a]"],
  [[calls("a"), results("a"), calls("a")], "message 3 uses the call id a again"],
  [[calls()], "message 1 is empty"],
])("finds what a vendor would refuse (%#)", (messages, fault) => {
  expect(pairingFault(messages)).toBe(fault);
});
