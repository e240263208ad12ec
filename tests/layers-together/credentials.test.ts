import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { readDataset } from "../../packages/interface/src/eval/dataset/read-dataset.ts";
import { runEval } from "../../packages/interface/src/eval/run-eval.ts";
import { collect, folderWith, modelServer, setUp, sse, toolOf } from "../../packages/interface/src/harness.fixture.ts";
import { createRuntime, flow, guards, loadConfig } from "../../packages/interface/src/index.ts";
import { assertReplay, scriptedModel } from "../../packages/interface/src/testing.ts";

const call = (name, input = {}) => ({ calls: [{ name, input }] });
const resumed = async (runtime, { runId }) => (await runtime.resume(runId)).outcome();
const lacking = (name) => ({ status: "failed", error: { message: expect.stringContaining(`credential "${name}"`) } });

describe("a tool's credential", () => {
  it("is the run's own, and reaches no file, log, event or recording", async () => {
    const folder = folderWith({});
    const [asked, seen] = [[], []];
    const credentials = ({ name, scope, user }) => {
      asked.push({ name, scope, user });
      return `${scope}/s3cret/${user.id}`;
    };
    const leak = toolOf("leak", "read", async ({ n }, ctx) => {
      const key = await ctx.credential("crm");
      seen.push(key);
      if (n === 1) throw new Error(`refused ?key=${encodeURIComponent(key)}`);
      return `${key} `.repeat(n);
    });
    const script = [call("leak", { n: 1 }), call("leak", { n: 2 }), call("leak", { n: 9_000 }), "ok"];
    const log = { level: "debug", destination: join(folder, "log") };
    const options = { store: `sqlite:${join(folder, "db")}`, log, credentials };
    const { start, runtime, model } = await setUp(script, { tools: [leak] }, options);
    const user = { id: "ann", roles: ["staff"] };
    const run = await start("go", { scope: "acme", user });
    const events = await collect(run.events());
    const recording = await runtime.export(run.id);
    expect([asked[0], seen]).toEqual([{ name: "crm", scope: "acme", user }, Array(3).fill("acme/s3cret/ann")]);
    const files = readdirSync(folder).map((name) => readFileSync(join(folder, name), "latin1"));
    for (const text of [...files, JSON.stringify([events, recording, model.requests])])
      expect(text.includes("s3cret")).toBe(false);
    expect(Object.values(recording.artifacts)).toEqual([expect.stringContaining("[redacted]")]);
    await assertReplay(recording, { agents: [{ name: "a", model, tools: [leak] }], credentials });
    expect(asked).toHaveLength(3);
  });

  it("cannot be chosen so as to damage another tenant's runs", async () => {
    const tools = [toolOf("look_up_order", "read", (_, ctx) => ctx.credential("crm"))];
    const script = [call("look_up_order"), "ok", call("look_up_order"), "Use look_up_order."];
    const credentials = ({ scope }) => (scope === "acme" ? "look_up_order" : "globex-key");
    const { run, runtime } = await setUp(script, { tools }, { credentials, store: "sqlite::memory:" });
    await run("go", { scope: "acme" });
    expect(await run("go", { scope: "globex" })).toMatchObject({ status: "done", output: "Use look_up_order." });
    const stored = await Promise.all(["acme", "globex"].map((scope) => runtime.memory(scope).store("look_up_order")));
    expect(stored.map(({ text }) => text)).toEqual(["[redacted]", "look_up_order"]);
  });

  it.each([
    ["is missing", () => undefined, "missing_credential"],
    ["cannot be fetched", () => Promise.reject(new Error("sealed")), "credential_failed"],
    ["does not come within the tool's time", () => new Promise(() => {}), "credential_failed"],
  ])("fails a write cleanly if it %s, and the write is then made once", async (_, broken, code) => {
    const paid = [];
    const execute = async (_, ctx) => paid.push(await Promise.all([ctx.credential("crm"), ctx.credential("bank")]));
    let bank = broken;
    const credentials = ({ name }) => (name === "bank" ? bank() : "crm-key");
    const tools = [toolOf("pay", "write", execute, { timeoutMs: 1 })];
    const { run, runtime } = await setUp([call("pay"), "ok"], { tools }, { credentials });
    const outcome = await run();
    expect([outcome, outcome.error.code, await runtime.interrupts()]).toMatchObject([lacking("bank"), code, []]);
    bank = () => "bank-key";
    expect([(await resumed(runtime, outcome)).status, paid]).toEqual(["done", [["crm-key", "bank-key"]]]);
  });

  it("does not let a write be repeated that had begun before it asked", async () => {
    let [paid, key] = [0, undefined];
    const pay = toolOf("pay", "write", async (_, ctx) => {
      await (async () => paid++)();
      await ctx.credential("mail");
    });
    const { run, runtime } = await setUp([call("pay"), "ok"], { tools: [pay] }, { credentials: () => key });
    const outcome = await run();
    expect(outcome).toMatchObject({ ...lacking("mail"), actions: [{ status: "unknown" }] });
    key = "mail-key";
    const { interrupts } = await resumed(runtime, outcome);
    expect(interrupts).toMatchObject([{ kind: "unknown-outcome" }]);
    const last = await (await runtime.answer(interrupts[0].id, { type: "happened" })).outcome();
    expect([last.status, paid]).toEqual(["done", 1]);
  });

  it("may be done without, by a tool that catches the failure", async () => {
    const tools = [toolOf("look", "read", (_, ctx) => ctx.credential("crm").catch(({ code }) => code))];
    const { run, model } = await setUp([call("look"), "ok"], { tools });
    expect([(await run()).status, JSON.stringify(model.requests[1])]).toEqual([
      "done",
      expect.stringContaining("missing_credential"),
    ]);
  });

  it("fails the whole run if a worker lacks it, and the worker goes on where it was", async () => {
    let key = "";
    const tools = [toolOf("look", "read", async (_, ctx) => (await ctx.credential("crm")).length)];
    const worker = { name: "w", description: "Works.", model: scriptedModel([call("look"), "found"]), tools };
    const script = [call("w", { task: "find" }), "ok"];
    const { run, runtime, model } = await setUp(script, { workers: [worker] }, { credentials: () => key });
    const outcome = await run();
    expect(outcome).toMatchObject(lacking("crm"));
    key = "crm-key";
    expect((await resumed(runtime, outcome)).status).toBe("done");
    expect(JSON.stringify(model.requests[1])).toContain("found");
  });

  it("is given to a flow's steps, and not to the flow between them", async () => {
    let key = "";
    const made = [];
    const steps = flow({
      name: "steps",
      run: async (_, ctx) => {
        await ctx.step("first", () => made.push("first"));
        await ctx.step("second", async (step) => made.push(await step.credential("crm")));
        return ctx.step("third", () => ctx.credential("crm"));
      },
    });
    const outside = flow({ name: "outside", run: (_, ctx) => ctx.credential("crm") });
    const runtime = await createRuntime({ agents: [steps, outside], credentials: () => key });
    onTestFinished(() => runtime.close());
    const outcome = await (await runtime.start("steps", "go")).outcome();
    expect(outcome).toMatchObject(lacking("crm"));
    key = "crm-key-1";
    expect([(await resumed(runtime, outcome)).output, made]).toEqual(["[redacted]", ["first", key]]);
    expect((await (await runtime.start("outside", "go")).outcome()).error.message).toContain("inside a step");
  });
});

describe("a model's credential", () => {
  const apiKey = { credential: "llm" };
  /** It says the key that it was sent, a letter at a time, or else `say`. */
  async function echoing(say) {
    const server = await modelServer((body, response, n) => {
      const key = server.requests[n - 1].headers.authorization;
      if (key.includes("wrong")) return response.writeHead(401).end(`bad key ${key}`);
      if (key.includes("busy")) return response.writeHead(429).end();
      if (body.model === "down") return response.writeHead(503).end();
      if (body.input) return response.end(JSON.stringify({ data: body.input.map(() => ({ embedding: [1, 0] })) }));
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end([...(say ?? `as ${key.slice(7)}.`)].map((content) => sse({ content })).join("") + sse({}, "stop"));
    });
    return { ...server, keys: () => server.requests.map(({ headers }) => headers.authorization.slice(7)) };
  }

  it("is each tenant's own, is fetched for each request, and is kept out of the live text", async () => {
    const server = await echoing();
    const vault = { acme: "acme-key-1", globex: "globex-key-1" };
    const model = { ...server.model, apiKey, headers: { "x-team": { credential: "llm", prefix: "team " } } };
    const { start, run, runtime } = await setUp([], { model }, { credentials: ({ scope }) => vault[scope] });
    const events = await collect((await start("go", { scope: "acme" })).events());
    const deltas = events.filter(({ type }) => type === "text.delta").map(({ data }) => data.text);
    expect(deltas.join("")).toBe("as [redacted].");
    await run("go", { scope: "globex" });
    vault.acme = "wrong-key-1";
    const refused = await run("go", { scope: "acme" });
    expect(refused).toMatchObject(lacking("llm"));
    expect(refused.error.message).not.toContain("wrong-key");
    vault.acme = undefined;
    expect(await resumed(runtime, refused)).toMatchObject({ error: { code: "missing_credential" } });
    vault.acme = "acme-key-2";
    expect((await resumed(runtime, refused)).status).toBe("done");
    expect(server.keys()).toEqual(["acme-key-1", "globex-key-1", "wrong-key-1", "acme-key-2"]);
    expect(server.requests[1].headers["x-team"]).toBe("team globex-key-1");
    await assertReplay(await runtime.export(refused.runId), { agents: [{ name: "a", model }] });
  });

  it("serves a fallback, a judge, a provider's models and a provider that is a function", async () => {
    const server = await echoing('{"reason":"","flagged":false}');
    const providers = {
      gateway: { baseUrl: server.model.baseUrl, apiKey: { credential: "gateway" } },
      own: (config) => scriptedModel(() => `sent ${config.apiKey.length}`),
    };
    const model = ["gateway/down", { provider: "own", id: "m", apiKey }];
    const middleware = [guards.injection({ model: { ...server.model, apiKey: { credential: "judge" } } })];
    const credentials = ({ name, scope, user }) => `${name}-${scope}-${user.id}`;
    const { run } = await setUp([], { model, middleware, retry: { attempts: 1 } }, { providers, credentials });
    expect((await run("go", { scope: "acme", user: { id: "ann" } })).output).toBe("sent 12");
    expect(server.keys()).toEqual(["judge-acme-ann", "gateway-acme-ann"]);
  });

  it("serves summaries, and a history is not cut down for the lack of it", async () => {
    const server = await echoing("A summary.");
    let key = "";
    const policy = { plan: ({ steps, compactions }) => (steps.length > 1 && !compactions ? compaction : undefined) };
    const compaction = { keepSteps: 1, summarize: "model" };
    const options = { context: { policy, model: { ...server.model, apiKey } } };
    const tools = [toolOf("look", "read", () => "word ".repeat(500))];
    const script = [call("look", { n: 1 }), call("look", { n: 2 }), "ok"];
    const { run, runtime, model } = await setUp(script, { ...options, tools }, { credentials: () => key });
    const outcome = await run();
    expect(outcome).toMatchObject(lacking("llm"));
    key = "summary-key";
    expect([(await resumed(runtime, outcome)).status, server.keys()]).toEqual(["done", [key]]);
    expect(JSON.stringify(model.requests.at(-1))).toContain("A summary.");
  });

  it("serves an embedder, by the memory's scope and user", async () => {
    const server = await echoing();
    const vault = { acme: "acme-key" };
    const credentials = ({ scope, user }) => vault[scope] && `${vault[scope]}-${user?.id}`;
    const options = { store: "sqlite::memory:", memory: { embedding: { ...server.model, apiKey } }, credentials };
    const { run, runtime } = await setUp(["ok"], { memory: { recall: true } }, options);
    await runtime.memory("acme").store({ text: "Likes tea." });
    const outcome = await run("tea", { scope: "globex", user: { id: "bob" } });
    expect(outcome).toMatchObject(lacking("llm"));
    vault.globex = "globex-key";
    expect((await resumed(runtime, outcome)).status).toBe("done");
    expect(server.keys()).toEqual(["acme-key-undefined", "globex-key-bob", "globex-key-undefined"]);
  });

  it("does not rest the embedder for one tenant because another's key is rate-limited", async () => {
    const server = await echoing();
    const memory = { embedding: { ...server.model, apiKey } };
    const { runtime } = await setUp([], {}, { store: "sqlite::memory:", memory, credentials: ({ scope }) => scope });
    for (const [at, scope] of ["busy", "busy", "quiet"].entries()) await runtime.memory(scope).store(`Fact ${at}.`);
    expect(server.keys()).toEqual(["busy", "quiet"]);
  });

  it("serves an evaluation's judge, by its task's scope", async () => {
    const server = await echoing('{"problems":[],"score":10}');
    const folder = folderWith({ "tasks.yaml": "- { input: go, scope: acme, rubric: It is fine. }" });
    const datasetPath = join(folder, "tasks.yaml");
    const agents = [{ name: "a", model: { ...server.model, apiKey } }];
    const config = { agents, baseDir: folder, credentials: ({ scope }) => scope };
    const how = { repeats: 1, concurrency: 1, writes: { others: "mock", allowed: [] }, onOpen() {}, onProgress() {} };
    await runEval({ dataset: await readDataset(datasetPath), datasetPath, config, agent: "a", ...how });
    expect(server.keys()).toEqual(["acme", "acme"]);
  });

  it("works from YAML, and is refused at the start without a function to fetch it", async () => {
    const server = await echoing();
    const folder = folderWith({
      "vault.mjs": "export const read = ({ name, scope }) => [name, scope, 'key'].join('-');",
      "belay.yaml": `store: memory
credentials: ./vault.mjs
agents:
  - name: a
    model: { provider: openai, id: m, protocol: chat, baseUrl: "${server.model.baseUrl}", apiKey: { credential: llm } }`,
    });
    const config = await loadConfig({ path: join(folder, "belay.yaml") });
    await expect(createRuntime({ ...config, credentials: undefined })).rejects.toThrow("has no credentials function");
    const runtime = await createRuntime(config);
    onTestFinished(() => runtime.close());
    await (await runtime.start("a", "go", { scope: "acme" })).outcome();
    expect(server.keys()).toEqual(["llm-acme-key"]);
  });
});
