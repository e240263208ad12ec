import { expect, it } from "vitest";
import { served } from "../server.fixture.ts";

const times = (count, item) => Array.from({ length: count }, (_, at) => (typeof item === "function" ? item(at) : item));
const named = (count, value) => Object.fromEntries(times(count, (at) => [`k${at}`, value]));
const text = { type: "text", text: "hi" };
const user = { role: "user", content: "hi" };
const start = (more) => ["/v1/runs", { agent: "sum", input: "hi", ...more }];
const completion = (more) => ["/v1/chat/completions", { model: "sum", messages: [user], ...more }];
const format = (schema) => completion({ response_format: { type: "json_schema", json_schema: { schema } } });
const chat = (messages) => ["/v1/agents/sum/chat", { id: "c", messages }];
const agUi = (more) => ["/v1/agents/sum/ag-ui", { threadId: "t", runId: "r", messages: [], ...more }];
const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
const doubling = Object.fromEntries(
  times(40, (at) => [at, { allOf: times(at < 39 ? 2 : 0, { $ref: `#/$defs/${at + 1}` }) }]),
);

it("refuses what is past a limit, says which in a few words, and stores nothing", async () => {
  const { api, run } = await served();
  const { interrupts } = await run("refund 5");
  const link = { type: "image", mediaType: "image/png", url: "https://shop.example/a.png" };
  const approval = { type: "tool-x", state: "approval-responded", approval: { id: "i", approved: true } };
  for (const [[path, body], status, words] of [
    [start({ input: times(300_000, {}) }), 413, "250,000 objects and lists"],
    [start({ data: times(1_000_000, 0) }), 413, "1,000,000 values"],
    [start({ data: named(100_001, 0) }), 413, "100,000 different names"],
    [start({ input: times(50_001, text) }), 400, "at most 50000"],
    [start({ input: times(20_001, user) }), 400, "at most 20000"],
    [start({ input: times(40_000, {}) }), 400, "input[0].type"],
    [start({ ["k".repeat(100_000)]: 1 }), 400, "The options are"],
    [completion({ model: "m".repeat(100_000) }), 404, "The agents are"],
    [completion({ messages: times(20_001, user) }), 400, "at most 20000"],
    [completion({ messages: times(2, { role: "user", content: times(25_001, text) }) }), 413, "50,000 parts"],
    [format({ properties: named(2_001, {}) }), 400, "2,000 subschemas"],
    [
      format({ properties: named(50, { $ref: "#/$defs/a" }), $defs: { a: { properties: named(50, {}) } } }),
      400,
      "2,000 subschemas",
    ],
    [format({ enum: times(10_000, 0) }), 400, "10,000 values"],
    [format({ $ref: "#/$defs/0", $defs: doubling }), 400, "200,000 steps"],
    [chat([{ role: "user", parts: times(1_001, { ...link, type: "file" }) }]), 413, "1,000 images and files"],
    [chat([{ role: "assistant", parts: [approval, approval] }]), 400, "one interrupt twice"],
    [agUi({ resume: times(2_001, { interruptId: "i", status: "cancelled" }) }), 400, "at most 2000"],
    [agUi({ runId: "r".repeat(1_001) }), 400, "at most 1000"],
    [
      [`/v1/interrupts/${interrupts[0].id}/answer`, { type: "approve", input: { a: times(50_000, 0) } }],
      413,
      "50,000 values",
    ],
    [start({ input: times(1_001, link) }), 413, "1,000 images and files"],
    [["/mcp", times(101, ping)], 413, "100 messages"],
    [["/mcp", { ...ping, params: named(2_000, 0) }], 413, "2,000 values"],
    [["/mcp", { ...ping, id: "i".repeat(201) }], 413, "200 characters"],
  ]) {
    const answer = await api(path, body);
    expect([answer.status, answer.body.error?.message]).toEqual([status, expect.stringContaining(words)]);
    expect(answer.body.error.message.length).toBeLessThanOrEqual(2_000);
  }
  expect((await api("/v1/runs")).body.items).toMatchObject([{ status: "paused" }]);
});

it("serves a table of 20,000 rows, a history of 2,000 messages and three photos", async () => {
  const { run } = await served();
  const photo = { type: "image", mediaType: "image/jpeg", data: Buffer.alloc(2_000_000, 200).toString("base64") };
  const outcomes = [
    await run("hi", { data: times(20_000, (id) => ({ id, name: `n${id}`, tags: ["a"] })) }),
    await run(times(2_001, (at) => ({ role: at % 2 ? "assistant" : "user", content: "hi" }))),
    await run([text, photo, photo, photo]),
  ];
  expect(outcomes.map(({ status }) => status)).toEqual(["done", "done", "done"]);
});
