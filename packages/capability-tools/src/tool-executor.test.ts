import { randomUUID } from "node:crypto";
import { ToolError } from "@agent/contracts";
import { expect, it, vi } from "vitest";
import * as z from "zod";
import { toolRegistry } from "./registry.ts";
import { attemptTask } from "./task.fixture.ts";
import { tool } from "./tool.ts";

function perform(options, action, args = "{}", { name = "t", fingerprint, ...more } = {}) {
  const registry = toolRegistry([tool({ name: "t", description: "d", execute: () => "ran", ...options })]);
  return attemptTask(
    action,
    { tool: name, arguments: args, fingerprint, data: { user: 1 } },
    { tools: registry },
    more,
  );
}

const order = z.object({ id: z.int(), note: z.string().optional() });

it("prepares without running, and gives equal calls one identity", async () => {
  const execute = vi.fn();
  const prepare = async (args, key) => (await perform({ input: order, execute, key }, "prepare", args)).output;
  const first = await prepare('{"id":"7","note":"a"}');
  expect(first).toMatchObject({ input: { id: 7, note: "a" }, effect: "write", timeoutMs: 60_000 });
  expect((await prepare('{"note":"a","id":7}')).identity).toEqual(first.identity);
  expect((await prepare('{"id":7,"note":"b"}')).identity).not.toEqual(first.identity);
  const byId = ({ id }) => id;
  expect((await prepare('{"id":7,"note":"b"}', byId)).identity[1]).toBe((await prepare('{"id":7}', byId)).identity[1]);
  expect((await prepare('{"id":7,"note":"a"}', byId)).identity).toEqual([...first.identity, expect.any(String)]);
  expect(execute).not.toHaveBeenCalled();
});

it("pins generated defaults at any depth, beside a transform, and leaves them out of the identity", async () => {
  const line = z.object({
    dollars: z.number().transform((n) => n * 100),
    unit: z.string().default("usd"),
    ref: z.string().default(randomUUID),
  });
  const prepare = async (first) =>
    (await perform({ input: z.object({ lines: z.array(line) }) }, "prepare", JSON.stringify({ lines: [first] })))
      .output;
  const { input, identity, transformed } = await prepare({ dollars: 2 });
  expect(input).toEqual({ lines: [{ dollars: 2, unit: "usd", ref: expect.any(String) }] });
  expect(JSON.parse(transformed)).toEqual({ lines: [{ ...input.lines[0], dollars: 200 }] });
  expect((await prepare({ dollars: 2, unit: "usd", junk: 1 })).identity).toEqual(identity);
  expect((await prepare({ dollars: 2, unit: "eur" })).identity).not.toEqual(identity);
});

it.each([
  ["t", '{"id":"x"}', "invalid_arguments", /id: .*expected number/],
  ["t", '{"id":', "invalid_arguments", /not valid JSON/],
  ["t", "[7]", "invalid_arguments", /must be a JSON object/],
  ["T", '{"id":7}', "unknown_tool", /no tool named "T". The tools are: t\./],
])("tells the model what is wrong with %s(%s)", async (name, args, code, message) => {
  const { error } = await perform({ input: order }, "prepare", args, { name });
  expect(error).toEqual({ class: "correctable", code, message: expect.stringMatching(message), noEffect: true });
});

it("gives execute the schema's output and the call's context", async () => {
  const execute = vi.fn();
  await perform({ input: z.object({ n: z.int().default(2).transform(BigInt) }), execute }, "execute");
  const context = { callId: "c", idempotencyKey: "k", session: "s", runId: "r", data: { user: 1 } };
  expect(execute).toHaveBeenCalledWith(
    { n: 2n },
    { ...context, signal: expect.any(AbortSignal), credential: expect.any(Function) },
  );
});

const circular = {};
circular.self = circular;

it.each([
  ['"as it is"', '"as it is"'],
  ["", ""],
  [undefined, "null"],
  [{ id: 1n, tags: new Set(["a"]) }, '{"id":"1","tags":["a"]}'],
  [circular, '{"self":"[Circular]"}'],
])("returns any output as text (%#)", async (output, text) => {
  const result = await perform({ execute: () => output }, "execute");
  expect(result).toMatchObject({ status: "success", output: { content: [{ type: "text", text }] } });
});

it("promises that nothing happened only for a ToolError", async () => {
  const failWith = async (error) => (await perform({ execute: () => Promise.reject(error) }, "execute")).error;
  expect(await failWith(new Error("boom"))).toEqual({ class: "correctable", code: "tool_threw", message: "boom" });
  expect(await failWith(new ToolError("busy", { class: "transient", retryAfterMs: 5 }))).toEqual({
    class: "transient",
    code: "tool_error",
    message: "busy",
    retryAfterMs: 5,
    noEffect: true,
  });
});

it("times out a tool that ignores its signal, and hands over its late result", async () => {
  const onLate = vi.fn();
  let finish: (output: string) => void;
  const execute = () =>
    new Promise((resolve) => {
      finish = resolve;
    });
  const result = await perform({ execute }, "execute", "{}", { timeoutMs: 10, onLate });
  expect([result.status, result.error.noEffect]).toEqual(["timeout", undefined]);
  finish("paid");
  await vi.waitFor(() => expect(onLate.mock.calls[0][0].output.content[0].text).toBe("paid"));
});

it("runs nothing for a call that was prepared for another version of the tool", async () => {
  const execute = vi.fn();
  const { fingerprint } = (await perform({ version: "1" }, "prepare")).output;
  const { error } = await perform({ version: "2", execute }, "execute", "{}", { fingerprint });
  expect(error).toMatchObject({ code: "tool_changed", noEffect: true });
  expect(execute).not.toHaveBeenCalled();
  expect((await perform({ version: "1" }, "execute", "{}", { fingerprint })).status).toBe("success");
});

it("does not begin a call that was cancelled while its arguments were validated", async () => {
  const [execute, cancel] = [vi.fn(), new AbortController()];
  const input = z.object({}).refine(async () => cancel.abort() ?? true);
  const result = await perform({ input, execute }, "execute", "{}", { signal: cancel.signal });
  expect(result).toMatchObject({ status: "cancelled", error: { noEffect: true } });
  await new Promise(setImmediate);
  expect(execute).not.toHaveBeenCalled();
});

it.each([
  [{}, { type: "cannot-tell", absent: true }],
  [{ reconcile: () => undefined }, { type: "cannot-tell" }],
  [{ reconcile: () => ({ happened: false }) }, { type: "not-happened", settleMs: 30_000 }],
  [
    { reconcile: () => ({ happened: false }), settleMs: 0 },
    { type: "not-happened", settleMs: 0 },
  ],
  [{ reconcile: () => ({ happened: true, output: 7 }) }, { type: "result", content: [{ type: "text", text: "7" }] }],
])("reports what reconcile found (%#)", async (options, output) => {
  expect((await perform(options, "reconcile")).output).toEqual(output);
});

it("runs reconcile, the approval rule and key to their ends too", async () => {
  const ending = (last) =>
    async function* () {
      yield "checking";
      yield last;
    };
  const reconcile = ending({ happened: true, output: new Response("paid") });
  expect((await perform({ reconcile }, "reconcile")).output.content).toEqual([{ type: "text", text: "paid" }]);
  const { output } = await perform({ needsApproval: ending(false), key: ending("a") }, "prepare");
  expect(output.approval).toBeUndefined();
  expect(output.identity).toEqual((await perform({ key: () => "a" }, "prepare")).output.identity);
});

it("tells calls apart by a key that is promised or is an object, and does not join those that have none", async () => {
  const keyed = async (key, id) => (await perform({ input: order, key }, "prepare", `{"id":${id}}`)).output.identity[1];
  for (const key of [async ({ id }) => `${id}`, ({ id }) => ({ id }), ({ id }) => new Date(id)]) {
    expect(await keyed(key, 1)).toBe(await keyed(key, 1));
    expect(await keyed(key, 1)).not.toBe(await keyed(key, 2));
  }
  expect(await keyed(({ note }) => note, 1)).toBeUndefined();
});

it("does not take a malformed answer from reconcile for a finding", async () => {
  expect((await perform({ reconcile: () => false }, "reconcile")).error.message).toContain("it must return");
});
