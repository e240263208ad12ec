import { isBelayError } from "@agent/contracts";
import { beforeEach, describe, expect, it } from "vitest";
import { localModel } from "./local-model.ts";
import { ask, callsIn, lookedUp, lookup, refund, request, said } from "./request.fixture.ts";

const minutes = 60_000;
const hubTrouble = /^(The model hub (refused|answered)|Cannot reach) /;

describe.runIf(process.env.BELAY_REAL_MODEL === "1")("the default local model", { timeout: 5 * minutes }, () => {
  const model = localModel({ provider: "local", id: "default" }, process.env);
  const tools = [lookup, refund];
  const messages = [said("system", "You are a shop's support agent."), said("user", "Where is order 7?")];

  beforeEach(async (context) => {
    try {
      await model.load?.({ signal: context.signal });
    } catch (error) {
      if (isBelayError(error) && hubTrouble.test(error.message)) context.skip(error.message);
      throw error;
    }
  }, 30 * minutes);

  it("chooses a tool by itself, then answers from its result", async () => {
    const first = await ask(model, { messages, tools });
    expect(callsIn(first.text)).toEqual([{ name: "lookup_order", arguments: { orderId: 7 } }]);
    const result = lookedUp("Order 7 (one desk lamp, $49.00) is on its way and will arrive on 28 December.");
    const second = await ask(model, { messages: [...messages, ...result], tools });
    expect(second.text).toMatch(/28 December|December 28/);
    expect(second.usage?.cachedInputTokens).toBeGreaterThan(0);
  });

  it("keeps a forced call to its schema", async () => {
    const { text } = await ask(model, { messages, tools, settings: { toolChoice: { name: "refund" } } });
    expect(callsIn(text)).toEqual([{ name: "refund", arguments: { orderId: 7, cents: expect.any(Number) } }]);
  });

  it("stops on abort, and then answers a greeting without a call", async () => {
    const stop = new AbortController();
    const story = request({ messages: [said("user", "Tell me a long story.")] });
    const aborted = model.generate(story, { signal: stop.signal, onDelta: () => stop.abort(new Error("enough")) });
    await expect(aborted).rejects.toThrow("enough");
    const { text } = await ask(model, { messages: [...messages.slice(0, 1), said("user", "Hello")], tools });
    expect(text).toMatch(/\w/);
    expect(callsIn(text)).toEqual([]);
  });
});
