import { AsyncLocalStorage } from "node:async_hooks";
import { connect, createServer } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { agent, createRuntime, tool } from "../dist/index.js";
import { scriptedModel } from "../dist/testing.js";
import { password } from "../packages/infra/scripts/postgres.mjs";
import { describeOnPostgres } from "../packages/infra/src/postgres/postgres.fixture.ts";

describeOnPostgres("a runtime on PostgreSQL", (postgres) => {
  it("sets up a database once when several nodes start together", async () => {
    const store = await postgres.database();
    const agents = [agent({ name: "a", model: scriptedModel(() => "hello") })];
    const nodes = await Promise.all([1, 2, 3, 4].map(() => createRuntime({ agents, store })));
    const outcomes = await Promise.all(nodes.map(async (node) => (await node.start("a", "hi")).outcome()));
    await Promise.all(nodes.map((node) => node.close()));
    expect(outcomes.map(({ output }) => output)).toEqual(Array(4).fill("hello"));
  });

  it("gives a run from its queue no caller's async context", async () => {
    const storage = new AsyncLocalStorage();
    const agents = [agent({ name: "a", model: scriptedModel(() => storage.getStore() ?? "none") })];
    const store = await postgres.database();
    const runtime = await storage.run("creator", () => createRuntime({ agents, store }));
    const runs = ["ann", "bob"].map((user) =>
      storage.run(user, async () => (await runtime.start("a", "hi")).outcome()),
    );
    const outcomes = await Promise.all(runs);
    await runtime.close();
    storage.disable();
    expect(outcomes.map(({ output }) => output)).toEqual(["none", "none"]);
  });

  it("closes though the server has gone silent", async () => {
    const sockets = [];
    const proxy = createServer((client) => {
      const server = connect(postgres.port, "127.0.0.1");
      for (const socket of [client, server]) sockets.push(socket.on("error", () => {}));
      client.pipe(server).pipe(client);
    });
    await new Promise((resolve) => proxy.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => void sockets.map((socket) => socket.destroy()));
    const store = (await postgres.database()).replace(`:${postgres.port}/`, `:${proxy.address().port}/`);
    const runtime = await createRuntime({ agents: [], store, sweepMs: 3_600_000 });
    await runtime.runs();
    proxy.close();
    for (const socket of sockets) Object.assign(socket.unpipe().pause(), { allowHalfOpen: true });
    await expect(runtime.close()).resolves.toBeUndefined();
  });

  it("keeps its password out of the journal", async () => {
    const store = await postgres.database();
    const tools = [tool({ name: "env", description: "", effect: "read", execute: () => `${store} ${password}` })];
    const runtime = await createRuntime({
      agents: [agent({ name: "a", tools, model: scriptedModel([{ calls: [{ name: "env" }] }, "ok"]) })],
      store,
    });
    await (await runtime.start("a", "go")).outcome();
    await runtime.close();
    const journal = await postgres.sql(store, "SELECT body FROM belay.events");
    expect([journal.includes("belay:[redacted]@"), journal.includes("word-4711")]).toEqual([true, false]);
  });
});
