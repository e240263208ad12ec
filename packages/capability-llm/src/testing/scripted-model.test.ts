import { expect, it } from "vitest";
import { scriptedModel } from "./scripted-model.ts";

const user = { role: "user", content: [{ type: "text", text: "hi" }] };
const ask = (model, messages = [user]) => model.generate({ messages }, { onDelta() {} });

it("objects to steps left over, and to a request too many", async () => {
  const model = scriptedModel(["one"]);
  expect(() => model.assertDone()).toThrow(/1 unused/);
  await ask(model);
  model.assertDone();
  await expect(ask(model)).rejects.toMatchObject({ code: "script_exhausted" });
  expect(() => model.assertDone()).toThrow(/no step for request 2/);
});

it("refuses a history with a call that has no result", async () => {
  const call = { role: "assistant", content: [{ type: "call", id: "a", name: "t", arguments: "{}" }] };
  await expect(ask(scriptedModel(["one"]), [user, call, user])).rejects.toMatchObject({ code: "invalid_history" });
});

it("refuses an option or a field that it does not have", async () => {
  expect(() => scriptedModel([], { contextWindow: 100 })).toThrow(/contextWindow/);
  await expect(ask(scriptedModel([{ toolCalls: [] }]))).rejects.toThrow(/toolCalls/);
  await expect(ask(scriptedModel([{ calls: [{ name: "t", arguments: {} }] }]))).rejects.toThrow(/arguments/);
});
