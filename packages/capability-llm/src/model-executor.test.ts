import { BelayError, textPart } from "@agent/contracts";
import { expect, it, onTestFinished, vi } from "vitest";
import { executeModelTask } from "./model-executor.ts";
import { parsers } from "./parsing/parsers.ts";
import { tariffAt } from "./pricing/tariff.ts";

const input = { messages: [{ role: "user", content: [textPart("go")] }], tools: [], settings: {} };
const reply = { content: [textPart("Hello.")] };
const never = () => new Promise(() => {});

/** Starts one attempt, with a timeout of a second, on a model that has these methods. */
function attempt(methods, { tariff, signal = new AbortController().signal } = {}) {
  const deltas = [];
  const kit = { model: { provider: "own", id: "m", ...methods }, parser: parsers.auto, tariff };
  const onDelta = ({ text }) => deltas.push(text);
  return { deltas, result: executeModelTask({ id: "t", timeoutMs: 1000, input }, kit, { signal, onDelta }) };
}

function useFakeTimers() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
}

it("times out a model that ignores its signal, keeps its last usage and streams nothing more of it", async () => {
  useFakeTimers();
  const generate = vi.fn(never);
  const { result, deltas } = attempt({ generate });
  const { onDelta, onUsage, signal } = generate.mock.calls[0][1];
  onDelta({ type: "text", text: "In time." });
  onUsage({ inputTokens: 5, outputTokens: 2 });
  await vi.advanceTimersByTimeAsync(1000);
  expect(await result).toMatchObject({ status: "timeout", error: { class: "transient" }, usage: { inputTokens: 5 } });
  onDelta({ type: "text", text: "Too late." });
  expect([signal.aborted, deltas]).toEqual([true, ["In time."]]);
});

it("does not count a model's loading against the timeout", async () => {
  useFakeTimers();
  const load = () => new Promise((resolve) => setTimeout(resolve, 5000));
  const { result } = attempt({ load, generate: async () => reply });
  await vi.advanceTimersByTimeAsync(5000);
  expect((await result).status).toBe("success");
});

it("does not ask a model whose loading was cancelled", async () => {
  const [stop, generate] = [new AbortController(), vi.fn()];
  const { result } = attempt({ load: never, generate }, { signal: stop.signal });
  stop.abort();
  expect([(await result).status, generate.mock.calls]).toEqual(["cancelled", []]);
});

it.each([
  [() => Promise.reject(new Error("Oops.")), "model_threw", "fatal"],
  [() => Promise.reject(new BelayError("busy", "Wait.", { class: "transient" })), "busy", "transient"],
  [async () => "Hello.", "invalid_reply", "fatal"],
  [async () => ({ content: [{ type: "call", name: "a", arguments: {} }] }), "invalid_reply", "fatal"],
  [async () => ({ ...reply, usage: { inputTokens: "5" } }), "invalid_reply", "fatal"],
  [async () => ({ content: [] }), "empty_reply", "transient"],
])("reports a user's model that misbehaves (%#)", async (generate, code, kind) => {
  expect(await attempt({ generate }).result).toMatchObject({ status: "failure", error: { code, class: kind } });
});

const paid = tariffAt({ inputPerMTok: 10, outputPerMTok: 100, cachedInputPerMTok: 1, cacheWritePerMTok: 20 });
const free = tariffAt({ inputPerMTok: 0, outputPerMTok: 0 });
const usage = { inputTokens: 6e6, cachedInputTokens: 3e6, cacheWriteTokens: 2e6, outputTokens: 1e6 };

it.each([
  ["each kind of token at its own price", paid, async () => ({ ...reply, usage }), 10 + 3 + 40 + 100],
  ["an unknown amount without a price", undefined, async () => ({ ...reply, usage }), null],
  ["an unknown amount without usage", paid, async () => reply, null],
  ["nothing for a free model without usage", free, async () => reply, 0],
  ["nothing for a refused request", undefined, () => Promise.reject(new BelayError("auth_failed", "No.")), 0],
])("charges %s", async (_, tariff, generate, costUsd) => {
  expect((await attempt({ generate }, { tariff }).result).usage.costUsd).toBe(costUsd);
});
