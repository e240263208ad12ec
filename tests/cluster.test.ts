import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import OpenAI from "../apps/server/node_modules/openai/index.mjs";
import { agent, createRuntime, flow, openStore, tool } from "../dist/index.js";
import { scriptedModel } from "../dist/testing.js";
import { describeOnPostgres } from "../packages/infra/src/postgres/postgres.fixture.ts";
import { eventually, launch, refunding, shopProject } from "./project.fixture.ts";

const front = ["serve", "--port", "0", "--no-worker"];
const refund = { agent: "shop", input: "Refund it", runId: "r" };

/** With no sweep to speak of, only the queue brings it work. */
async function node(store, agents, more) {
  const runtime = await createRuntime({ agents, store, sweepMs: 3_600_000, ...more });
  onTestFinished(() => runtime.close());
  return runtime;
}

const paying = (more, paid = []) =>
  agent({
    name: "payer",
    model: scriptedModel(({ messages }) => (messages.at(-1).role === "user" ? { calls: [{ name: "pay" }] } : "over")),
    tools: [tool({ name: "pay", description: "Pay.", needsApproval: true, execute: () => paid.push(1) })],
    ...more,
  });

describeOnPostgres("a cluster", (postgres) => {
  const jobs = (store) => postgres.sql(store, "SELECT count(*) FROM belay_queue.job");

  it("starts a run on one node, holds no job while it is paused, and takes its answer on a third", async () => {
    const [store, here, there] = [await postgres.database(), [], []];
    const [one, other] = [
      await node(store, [paying({}, here)], { worker: false }),
      await node(store, [], { worker: false }),
    ];
    const run = await one.start("payer", "go");
    await eventually(async () => expect(await jobs(store)).toBe("1"));
    expect(await run.info()).not.toHaveProperty("stalled");
    await node(store, [paying({}, there)]);
    const { interrupts } = await run.outcome();
    await eventually(async () => expect(await jobs(store)).toBe("0"));
    await other.answer(interrupts[0].id, { type: "approve" });
    expect([(await run.outcome()).output, here, there]).toEqual(["over", [], [1]]);
  });

  it("streams live text, of any size, to a node that joins in the middle of a reply, and cancels from there", async () => {
    const store = await postgres.database();
    let said = "";
    const generate = (_, { onDelta, signal }) =>
      new Promise((_, reject) => {
        const say = (text) => {
          said += text;
          onDelta({ type: "text", text });
        };
        say("订单 \0 🧗 ".repeat(3_000));
        const timer = setInterval(() => say(`${said.length} `), 10);
        signal.addEventListener("abort", () => reject(clearInterval(timer)));
      });
    const worker = await node(store, [{ name: "talker", model: { provider: "p", id: "m", generate } }]);
    const { id } = await worker.start("talker", "go");
    await eventually(() => expect(said).not.toBe(""));
    const watcher = await node(store, [], { worker: false });
    const deltas = [];
    for await (const { type, data } of (await watcher.get(id)).events())
      if (type === "text.delta" && deltas.push(data.text) === 5) await watcher.cancel(id);
    const heard = deltas.join("");
    expect([heard.length > 21_000, said.startsWith(heard), (await (await worker.get(id)).info()).status]).toEqual([
      true,
      true,
      "cancelled",
    ]);
  });

  it("fires a flow's sleep and an approval's expiry with no client, even once the node that set them has gone", async () => {
    const store = await postgres.database();
    const agents = [
      paying({ approvalTimeoutMs: 1_500 }),
      flow({ name: "nap", run: (_, ctx) => ctx.sleep("nap", 1_500).then(() => "over") }),
    ];
    const statuses = () => postgres.sql(store, "SELECT string_agg(DISTINCT status, ',') FROM belay.runs");
    const first = await node(store, agents);
    const pause = () => Promise.all(agents.map(async (one) => (await first.start(one, "go")).outcome()));
    await pause();
    await eventually(async () => expect(await statuses()).toBe("done"));
    await pause();
    await first.close();
    await node(store, agents, { sweepMs: 100 });
    await eventually(async () => expect(await statuses()).toBe("done"));
  });

  it("leaves alone a session whose agent or format a worker does not know", async () => {
    const url = await postgres.database();
    const talker = (name) => agent({ name, model: scriptedModel(() => name) });
    const [known, added] = [talker("known"), talker("added")];
    const server = await node(url, [known, added], { worker: false });
    const store = await openStore(url);
    onTestFinished(() => store.close());
    const foreign = await server.start(added, "go", { session: "agent" });
    await server.start(known, "go", { session: "format" });
    await store.append("format", {
      expectedSeq: 1,
      events: ['{"v":99,"type":"run.thought","run":"x","at":1}'],
      dueAt: 1,
    });
    await node(url, [known], { sweepMs: 50 });
    expect((await (await server.start(known, "go")).outcome()).output).toBe("known");
    await eventually(async () => expect(await jobs(url)).toBe("0"));
    expect([(await store.head("agent")).seq, (await store.head("format")).seq]).toEqual([1, 2]);
    await node(url, [known, added], { sweepMs: 50 });
    expect([(await foreign.outcome()).output, (await store.head("format")).seq]).toEqual(["added", 2]);
  });

  /** A server, and a worker whose write hangs until `release`. */
  async function midWrite() {
    const shop = await shopProject(refunding);
    const store = ["--store", await postgres.database()];
    const flag = join(shop.folder, "hang-refund");
    writeFileSync(flag, "");
    const [server, worker] = await Promise.all([
      shop.stay([...front, ...store]),
      shop.stay(["worker", "--port", "0", ...store]),
    ]);
    await server.api("/v1/runs", refund);
    await eventually(() => expect(shop.read("ledger.txt")).toBe("look refund "));
    const reaches = (state) => eventually(async () => expect(await server.api("/v1/runs/r")).toMatchObject(state));
    return { shop, store, server, worker, reaches, release: () => rmSync(flag) };
  }

  it("takes over from a frozen worker, which when revived can add only its write's result", async () => {
    const { shop, store, server, worker, reaches, release } = await midWrite();
    worker.child.kill("SIGSTOP");
    await shop.stay(["worker", ...store]);
    await reaches({ status: "paused", interrupts: [{ kind: "unknown-outcome" }] });
    release();
    worker.child.kill("SIGCONT");
    await reaches({ status: "done", output: "Result: refund done" });
    expect([shop.read("ledger.txt"), shop.requests.length, (await server.api("/v1/interrupts")).items]).toEqual([
      "look refund ",
      3,
      [],
    ]);
  });

  it("gets a killed worker's job back from the queue alone", async () => {
    const { store, worker, reaches } = await midWrite();
    const tools = [tool({ name: "refund", description: "refund", execute: () => "again" })];
    await node(store[1], [agent({ name: "shop", model: scriptedModel([]), tools })]);
    worker.child.kill("SIGKILL");
    await reaches({ status: "paused", interrupts: [{ kind: "unknown-outcome" }] });
  });

  it("joins the OpenAI client's retry to its run on another server, when the first is killed", async () => {
    const store = ["--store", await postgres.database()];
    const shop = await shopProject(refunding);
    writeFileSync(join(shop.folder, "hang-refund"), "");
    const [first, second] = await Promise.all(
      [front, front, ["worker", "--port", "0"]].map((args) => shop.stay([...args, ...store])),
    );
    const servers = [first, second];
    const balanced = (url, init) => fetch(url.replace(first.url, (servers.shift() ?? second).url), init);
    const client = new OpenAI({ baseURL: `${first.url}/v1`, apiKey: "none", fetch: balanced });
    const reply = client.chat.completions.create({ model: "shop", messages: [{ role: "user", content: "Refund it" }] });
    await eventually(() => expect(shop.read("ledger.txt")).toBe("look refund "));
    first.child.kill("SIGKILL");
    await first.ended;
    rmSync(join(shop.folder, "hang-refund"));
    expect([(await reply).choices[0].message.content, shop.read("ledger.txt")]).toEqual([
      "Result: refund done",
      "look refund ",
    ]);
    expect((await second.api("/v1/sessions")).items).toHaveLength(1);
  });

  it("has a worker drain on SIGTERM, and serve only its metrics and health", async () => {
    const { server, worker, release } = await midWrite();
    expect(await (await fetch(`${worker.url}/metrics`)).text()).toContain(
      'belay_tool_calls_total{tool="look",status="ok"} 1',
    );
    expect(await worker.api("/v1/runs")).toMatchObject({ error: { code: "not_found" } });
    worker.child.kill("SIGTERM");
    await eventually(async () => expect(await worker.api("/healthz")).toEqual({ status: "draining" }));
    await server.api("/v1/runs", { ...refund, runId: "next" });
    release();
    expect((await worker.ended).code).toBe(0);
    expect((await server.api("/v1/runs")).items.map(({ status }) => status)).toEqual(["queued", "done"]);
  });

  it("has a server on SIGTERM finish its replies, though another node has their runs", async () => {
    const { server, release } = await midWrite();
    const stream = await fetch(`${server.url}/v1/runs/r/events`);
    const waiting = server.api("/v1/runs?wait=true", { ...refund, runId: "next" });
    await eventually(async () => expect(await server.api("/v1/runs/next")).toMatchObject({ status: "running" }));
    server.child.kill("SIGTERM");
    await eventually(async () => expect(await server.api("/healthz")).toEqual({ status: "draining" }));
    release();
    expect([await stream.text(), await waiting, await server.ended]).toMatchObject([
      expect.stringContaining("run.finished"),
      { status: "done" },
      { code: 0 },
    ]);
  });

  it("keeps the result of a write that ends while the database is down, and its stream goes on", async () => {
    const { shop, server, release } = await midWrite();
    const stream = await fetch(`${server.url}/v1/runs/r/events`);
    await postgres.crash();
    release();
    expect(await server.api("/healthz")).toEqual({ status: "store_unreachable" });
    expect(await (await fetch(`${server.url}/metrics`)).text()).toMatch(/interrupts Nan\n.*belay_open_streams 1/s);
    await postgres.start();
    const text = await stream.text();
    expect([
      text.includes('"output":"Result: refund done"'),
      text.includes("interrupt"),
      shop.read("ledger.txt"),
    ]).toEqual([true, false, "look refund "]);
    expect(await server.api("/v1/runs?wait=true", { ...refund, runId: "next" })).toMatchObject({ status: "done" });
  });

  it("loses no run and repeats no write through a kill, a freeze and a database crash", async () => {
    const { code, stdout, stderr } = await launch(
      process.execPath,
      ["--no-deprecation", "bench/chaos.mjs", "--short"],
      {
        env: { BELAY_POSTGRES_BIN: process.env.BELAY_POSTGRES_BIN },
      },
    );
    expect({ code, stdout, stderr }).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('"lost":0,"unpaid":0,"repeated":0'),
    });
  }, 300_000);
});
