import { expect, it } from "vitest";
import { transcript, untilAborted } from "./harness.fixture.ts";
import { agent, BelayError } from "./index.ts";
import { scriptedModel } from "./testing.ts";

it("remembers a named session, and no other", async () => {
  const model = scriptedModel(["1", "2", "3"]);
  const support = agent({ name: "support", model });
  await support.run("one", { session: "s" });
  const { session } = await support.run("alone");
  expect((await support.run("two", { session: "s" })).output).toBe("3");
  expect(transcript(model.requests[2].messages)).toEqual(["user: one", "assistant: 1", "user: two"]);
  await support.run("again", { session }).catch(() => {});
  expect(transcript(model.requests[3].messages)).toEqual(["user: again"]);
});

it("rejects unless the run is done", async () => {
  const controller = new AbortController();
  const hang = (_, { signal }) => {
    controller.abort();
    return untilAborted(signal);
  };
  const support = agent({ name: "support", model: scriptedModel([new BelayError("auth_failed", "No."), hang]) });
  await expect(support.run("go")).rejects.toMatchObject({ code: "auth_failed", cause: { status: "failed" } });
  await expect(support.run("go", { signal: controller.signal })).rejects.toMatchObject({ code: "cancelled" });
});

it("can be the base of another", async () => {
  const base = agent({ name: "support", model: "deepseek/none", instructions: "Help." });
  expect((await agent({ ...base, model: scriptedModel(["ok"]) }).run("go")).output).toBe("ok");
});

it.each([
  [{ instruction: "x" }, 'there is no option "instruction". Did you mean "instructions"?'],
  [{ model: undefined }, /model: give "provider\/id"/],
  [
    { model: { provider: "p", id: "m", base_url: "x" } },
    'model: there is no option "base_url". Did you mean "baseUrl"?',
  ],
  [{ model: { provider: "p" } }, "model.id: this is missing. Give text."],
  [{ limits: { steps: "many" } }, "limits.steps: this must be a number, not text."],
  [{ limits: { steps: 1.5 } }, "limits.steps: this must be a whole number, not 1.5."],
  [{ tools: [{ name: "t", execute() {} }] }, /tools\[0\]: this is not a tool/],
  [{ settings: { toolChoice: "always" } }, /toolChoice: this must be auto, none, required/],
])("names what is wrong with its options (%#)", (options, message) => {
  expect(() => agent({ name: "a", model: "local", ...options })).toThrow(message);
});
