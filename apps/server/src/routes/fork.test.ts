import { textOf } from "@agent/contracts";
import { agent, tool } from "@agent/interface";
import { scriptedModel } from "@agent/interface/testing";
import { expect, it } from "vitest";
import { keys, served } from "../server.fixture.ts";

/** A model that pays, and then answers with its own name and its instructions. */
const modelNamed = (id) =>
  scriptedModel(
    ({ messages }) =>
      messages.at(-1).role === "tool" ? `${id}: ${textOf(messages[0].content)}` : { calls: [{ name: "pay" }] },
    { id },
  );

async function withSource() {
  const tools = [tool({ name: "pay", description: "Pays.", execute: () => "paid" })];
  const agents = [
    agent({ name: "support", instructions: "Be kind.", model: modelNamed("small"), tools }),
    agent({ name: "expert", model: modelNamed("large") }),
  ];
  const providers = { own: ({ id }) => modelNamed(id) };
  const server = await served({ keys }, { agents, providers });
  await server.run("go", { runId: "source" }, server.as("acme"));
  const fork = (body, { as = "root", headers } = {}) =>
    server.as(as)("/v1/runs/source/fork?wait=true", { at: 2, ...body }, { headers });
  const count = async () => (await server.api("/v1/runs")).body.items.length;
  return { ...server, fork, count };
}

it.each([
  [{ model: "scripted/large" }, "large: Be kind."],
  [{ model: "own/new" }, "new: Be kind."],
  [{ instructions: "Be curt." }, "small: Be curt."],
])("forks with %j, and keeps to that after a pause", async (changes, output) => {
  const { api, fork, run } = await withSource();
  const { interrupts } = (await fork({ at: 1, ...changes })).body;
  const answered = await api(`/v1/interrupts/${interrupts[0].id}/answer?wait=true`, { type: "approve" });
  expect(answered.body.output).toBe(output);
  expect((await run("go")).output).toBe("small: Be kind.");
});

it("refuses a model that there is not, and changes from a key that may not make them", async () => {
  const { fork, count } = await withSource();
  const replies = [
    await fork({ model: "nonsense" }),
    await fork({ model: "nobody/model" }),
    await fork({ model: "scripted/large" }, { as: "acme" }),
    await fork({ instructions: "" }, { as: "acme" }),
    await fork({ model: "local/./missing.gguf" }, { as: "rival" }),
  ];
  expect([...replies.map(({ status }) => status), await count()]).toEqual([400, 400, 403, 403, 403, 1]);
});

it.each([
  ["a run id", { runId: "again" }, {}],
  ["an Idempotency-Key", {}, { "idempotency-key": "k" }],
])("makes one fork for %s, however often it is asked", async (_, body, headers) => {
  const { fork, count } = await withSource();
  const replies = [...(await Promise.all([1, 2, 3].map(() => fork(body, { headers })))), await fork(body, { headers })];
  expect(replies.map((reply) => reply.body)).toEqual(Array(4).fill(replies[0].body));
  expect([replies[0].body.status, await count()]).toEqual(["done", 2]);
  expect((await fork({ ...body, input: "other" }, { headers })).body.error.code).toBe("conflict");
});

it("lets a scope name a fork as another scope has named a run", async () => {
  const { fork, run, as, count } = await withSource();
  await run("go", { runId: "again" }, as("rival"));
  for (const _ of [1, 2])
    expect((await fork({ runId: "again" }, { as: "acme" })).body).toMatchObject({ runId: "again", scope: "acme" });
  expect(await count()).toBe(3);
});
