import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { createApp } from "../../apps/server/src/index.ts";
import { describeOnPostgres } from "../../packages/infra/src/postgres/postgres.fixture.ts";
import { folderWith, setUp } from "../../packages/interface/src/harness.fixture.ts";
import { scriptedModel } from "../../packages/interface/src/testing.ts";

const countMessages = ({ messages }) => `${messages.length}`;

/** Six users of three scopes each send the same request to two runtimes at once. */
async function expectOneRunEach(store) {
  const nodes = [await setUp(countMessages, {}, { store }), await setUp(countMessages, {}, { store })];
  const owners = ["acme", "rival", "third"].flatMap((scope) => ["ann", "bob"].map((id) => ({ scope, user: { id } })));
  const startOn = ({ run }, owner) => run("hi", { ...owner, session: "chat-1", runId: "order-7", namespace: "user" });
  const outcomes = await Promise.all(owners.map((owner) => Promise.all(nodes.map((node) => startOn(node, owner)))));
  const { runtime } = nodes[0];
  for (const [at, { scope, user }] of owners.entries()) {
    const runId = await runtime.locate("run", "order-7", { scope, user: user.id });
    const session = await runtime.locate("session", "chat-1", { scope, user: user.id });
    expect(outcomes[at]).toMatchObject(nodes.map(() => ({ runId, session, output: "1" })));
  }
  expect([(await runtime.runs()).length, (await runtime.sessions()).length]).toEqual([6, 6]);
  expect((await runtime.verify()).ok).toBe(true);
}

it("gives one run to each user who races for a name on SQLite", () =>
  expectOneRunEach(`sqlite:${join(folderWith({}), "belay.db")}`));

describeOnPostgres("names", (postgres) => {
  it("give one run to each user who races for them", async () => expectOneRunEach(await postgres.database()));
});

it("keeps a session and a run of release 1 under their ids, when another scope chooses the same", async () => {
  const path = join(folderWith({}), "belay.db");
  copyFileSync(new URL("../stores/v1.db", import.meta.url), path);
  const app = await createApp(
    { agents: [{ name: "shop", model: scriptedModel(countMessages) }], store: `sqlite:${path}` },
    { authenticate: ({ headers }) => ({ name: "key", scope: headers.get("x-scope"), can: ["run", "read"] }) },
  );
  onTestFinished(app.close);
  const call = async (scope, path, body) => {
    const init = { method: body ? "POST" : "GET", body: JSON.stringify(body), headers: { "x-scope": scope } };
    return (await app.fetch(new Request(`http://localhost/v1${path}`, init))).json();
  };
  const names = { session: "done", runId: "done" };
  const started = await call("rival", "/runs?wait=true", { agent: "shop", input: "hi", ...names });
  expect(started).toMatchObject({ ...names, output: "1" });
  expect(await call("acme", "/runs/done")).toMatchObject({ ...names, title: 'refund {"cents":5}' });
  const continued = await call("acme", "/runs?wait=true", { agent: "shop", input: "hi", session: "done" });
  expect(continued).toMatchObject({ session: "done", output: "5" });
});
