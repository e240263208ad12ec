import { textPart } from "@agent/contracts";
import OpenAI from "openai";
import { expect, it, vi } from "vitest";
import { served } from "../server.fixture.ts";
import { runIdFor } from "./run-id.ts";

const user = (content) => ({ role: "user", content });
const brief = { role: "system", content: "Be brief." };

/** The shop, and the real client with one key for every call. */
async function connected(settings) {
  const server = await served(settings);
  const sent = vi.fn(fetch);
  const { completions } = new OpenAI({ baseURL: `${server.url}/v1`, apiKey: "none", fetch: sent }).chat;
  const ask = (body, headers) =>
    completions.create(
      { model: "support", messages: [brief, user("hi")], ...body },
      { headers: { "idempotency-key": "k", ...headers } },
    );
  return { ...server, ask, sent };
}

it.each([
  ["words", { messages: [brief, user("hi again")] }],
  ["system message", { messages: [{ ...brief, content: "Be kind." }, user("hi")] }],
  ["agent", { model: "sum" }],
  ["format", { response_format: { type: "json_object" } }],
  ["words, streamed", { messages: [user("hi again")], stream: true }],
])("refuses a completion with a used key and other %s, and names the run", async (_, body) => {
  const { ask, api, sent } = await connected();
  const { id } = await ask();
  await expect(ask(body)).rejects.toMatchObject({
    status: 409,
    code: "conflict",
    message: expect.stringContaining(id),
  });
  expect([(await api("/v1/runs")).body.items.length, sent.mock.calls.length]).toEqual([1, 2]);
});

it.each([[{}], [{ "x-belay-session": "s" }]])(
  "gives the same run to the same words, with the headers %j",
  async (headers) => {
    const { ask, requests } = await connected();
    const replies = await Promise.all([ask({}, headers), ask({}, headers)]);
    replies.push(await ask({ messages: [brief, user([textPart("hi")])], temperature: 0 }, headers));
    expect([new Set(replies.map(({ id }) => id)).size, requests.length]).toEqual([1, 1]);
  },
);

it("starts one run when different requests with one key arrive at once", async () => {
  const { ask, requests } = await connected();
  const results = await Promise.allSettled(["a", "b", "c"].map((said) => ask({ messages: [user(said)] })));
  expect([results.flatMap(({ reason }) => reason?.code ?? []), requests.length]).toEqual([["conflict", "conflict"], 1]);
});

it("resumes a failed run for the same words only", async () => {
  const { ask, requests } = await connected();
  for (const [said, status] of [
    ["fail", 502],
    ["fail now", 409],
    ["fail", 502],
  ])
    await expect(ask({ messages: [user(said)] })).rejects.toMatchObject({ status });
  expect(requests).toHaveLength(2);
});

it("still finds the run that release 1 started for a key", async () => {
  const { ask, run } = await connected();
  const runId = runIdFor([undefined, "support", undefined, "k", [textPart("hi")]]);
  await run("hi", { runId });
  expect((await ask()).id).toBe(runId);
});

it("refuses a run with a used key and another body, and serves a repeat while the queue is full", async () => {
  const { api, held } = await connected({ limits: { queue: 1 } });
  const start = (more) =>
    api("/v1/runs", { agent: "support", input: "slow", ...more }, { headers: { "idempotency-key": "k" } });
  expect((await start({ agent: "nobody" })).status).toBe(404);
  const { runId } = (await start()).body;
  for (const more of [{ input: "other" }, { data: 1 }, { agent: "sum" }])
    expect(await start(more)).toMatchObject({
      status: 409,
      body: { error: { code: "conflict", message: expect.stringContaining(runId) } },
    });
  expect((await start()).body.runId).toBe(runId);
  held.open();
});
