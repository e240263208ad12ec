import { request } from "node:http";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { routes } from "../http/app.ts";
import { createApp } from "../index.ts";
import { listen } from "../listen.ts";
import { bearer, framesIn, keys, served, shop } from "../server.fixture.ts";

/** With headers that fetch would not send. */
const raw = (url, options, send = (sent) => sent.end()) =>
  new Promise((resolve, reject) =>
    send(request(url, options, (response) => resolve(response.resume().statusCode)).on("error", reject)),
  );

describe("keys", () => {
  it("are needed on every route but health, the description and the Studio", async () => {
    const { as } = await served({ keys });
    for (const { method, path } of routes) {
      for (const headers of [{}, { authorization: "Bearer wrong" }])
        expect([path, (await as()(path, method === "POST" ? {} : undefined, { method, headers })).status]).toEqual([
          path,
          401,
        ]);
    }
    expect([(await as()("/healthz")).status, (await as()("/openapi.json")).status]).toEqual([200, 200]);
  });

  it("keep one scope's runs, sessions and interrupts from another's admin", async () => {
    const { as, run, refunds } = await served({ keys });
    const { interrupts, scope } = await run("refund 5", { runId: "r", session: "s" }, as("acme"));
    const rival = as("rival");
    expect(scope).toBe("acme");
    for (const [path, body, options] of [
      ...["", "/events", "/tree", "/steps/1/request"].map((rest) => [`/v1/runs/r${rest}`]),
      ["/v1/runs/r/cancel", {}],
      ["/v1/runs/r/resume", {}],
      ["/v1/runs/r/fork", { at: 1 }],
      ["/v1/sessions/s"],
      ["/v1/sessions/s", undefined, { method: "DELETE" }],
      [`/v1/interrupts/${interrupts[0].id}/answer`, { type: "approve" }],
    ])
      expect([path, (await rival(path, body, options)).status]).toEqual([path, 404]);
    for (const path of ["/v1/runs", "/v1/runs?session=s", "/v1/interrupts", "/v1/sessions"])
      expect((await rival(path)).body.items).toEqual([]);
    for (const [list, id] of Object.entries({ runs: "r", sessions: "s", interrupts: interrupts[0].id })) {
      const after = async (call, cursor) => JSON.stringify(await call(`/v1/${list}?cursor=${cursor}`));
      expect((await after(rival, id)).replace(`\\"${id}`, '\\"absent')).toBe(await after(rival, "absent"));
      expect((await as("acme")(`/v1/${list}?cursor=${id}`)).status).toBe(200);
    }
    for (const path of ["/v1/runs?scope=acme", "/v1/stats?scope=acme", "/metrics"])
      expect((await rival(path)).status).toBe(403);
    expect((await run("refund 5", { scope: "acme" }, rival)).error.code).toBe("forbidden");
    expect([(await rival("/v1/stats")).body.runs, (await as("root")("/v1/runs/r")).body.status, refunds]).toEqual([
      0,
      "paused",
      [],
    ]);
  });

  it("tell an admin why a run cannot have the limits that they give", async () => {
    const { api, run } = await served({ keys });
    await run("fail", { runId: "r" });
    expect(await api("/v1/runs/r/resume", { limits: { costUsd: 1 } })).toMatchObject({
      status: 400,
      body: { error: { message: expect.stringContaining("the price of") } },
    });
  });

  it("allow only what they can, and sign their answers", async () => {
    const { as, run, refunds } = await served({ keys });
    const answer = `/v1/interrupts/${(await run("refund 5", { runId: "r", session: "s" }, as("runner"))).interrupts[0].id}/answer?wait=true`;
    for (const [name, path, body, options] of [
      ["runner", answer, { type: "approve" }],
      ["runner", "/v1/runs"],
      ["runner", "/v1/runs/r/events"],
      ["reader", answer, { type: "approve" }],
      ["reader", "/v1/runs", { agent: "support", input: "hi" }],
      ["reader", "/v1/runs/r/cancel", {}],
      ["acme", "/v1/runs/r/resume", { limits: { steps: 999 } }],
      ["acme", "/v1/runs/r/fork", { at: 1, child: "c" }],
      ["acme", "/v1/sessions/s", undefined, { method: "DELETE" }],
    ])
      expect([name, path, (await as(name)(path, body, options)).status]).toEqual([name, path, 403]);
    expect(refunds).toEqual([]);
    await as("acme")(answer, { type: "approve", by: "the owner" });
    const events = framesIn((await as("reader")("/v1/runs/r/events")).body);
    expect(events.find(({ type }) => type === "interrupt.answered").data.answer).toEqual({
      type: "approve",
      by: "acme",
    });
  });

  it("never reach the journal", async () => {
    const { run } = await served({ keys });
    expect((await run(`use ${keys[1].key}`)).output).toBe("You said: use [redacted]");
  });

  it("follow a reload, which cannot open the server", async () => {
    const { service, agents, as } = await served({ keys });
    await expect(service.reload({ agents, server: { keys: [{ name: "new", key: "" }] } })).rejects.toThrow(
      '"new" has no value',
    );
    expect((await as("acme")("/v1/me")).body).toEqual({ name: "acme", scope: "acme", can: ["run", "read", "answer"] });
    await service.reload({ agents });
    expect([(await as("acme")("/v1/me")).status, (await as()("/v1/me")).status]).toEqual([401, 401]);
  });

  it("must exist before it listens beyond loopback, or is mounted", async () => {
    await expect(listen({ agents: [] }, { host: "0.0.0.0", port: 0 })).rejects.toThrow("has no keys");
    await expect(createApp({ agents: [] })).rejects.toThrow("has no keys");
  });
});

it("mounts as a fetch handler, below a path and behind the application's own sign-in", async () => {
  const authenticate = ({ headers }) =>
    headers.get("cookie") === "user=1" ? { name: "one", scope: "u1", can: ["run"] } : undefined;
  const app = await createApp({ agents: shop().agents }, { authenticate, basePath: "/agents" });
  onTestFinished(app.close);
  const post = (headers) =>
    app.fetch(
      new Request("https://shop.example/agents/v1/runs?wait=true", {
        method: "POST",
        headers,
        body: '{"agent":"support","input":"hi"}',
      }),
    );
  expect(await (await post({ cookie: "user=1", origin: "https://shop.example" })).json()).toMatchObject({
    output: "You said: hi",
    scope: "u1",
  });
  expect([(await post({})).status, (await post({ cookie: "user=1", origin: "https://other.example" })).status]).toEqual(
    [401, 403],
  );
  expect(await app.runtime.runs()).toHaveLength(1);
  expect((await app.fetch(new Request("https://shop.example/agents"))).headers.get("location")).toBe("./agents/");
});

it("checks Host and Origin on loopback, and shares with no origin that it was not given", async () => {
  const { url, api } = await served({ hosts: ["Agents.Example"], cors: ["https://app.example/"] });
  const status = (headers) => raw(`${url}/v1/runs`, { headers });
  const given = [
    { host: "localhost:1" },
    { host: "agents.example" },
    { origin: url },
    { host: "other.example" },
    { host: "localhost.other.example" },
    { origin: "null" },
    { origin: "http://localhost:1" },
  ];
  expect(await Promise.all(given.map(status))).toEqual([200, 200, 200, 403, 403, 403, 403]);
  const preflight = {
    method: "OPTIONS",
    headers: { origin: "https://app.example", "access-control-request-method": "POST" },
  };
  for (const response of [
    await api("/v1/runs", undefined, preflight),
    await api("/v1/runs/gone", undefined, { headers: preflight.headers }),
  ])
    expect(response.headers.get("access-control-allow-origin")).toBe("https://app.example");
  const closed = await (await served()).api("/v1/runs", undefined, preflight);
  expect([closed.status, closed.headers.get("access-control-allow-origin")]).toEqual([403, null]);
});

it("takes no tool result, call or system message as input", async () => {
  const { run } = await served();
  const user = { role: "user", content: "go" };
  for (const message of [
    { role: "system", content: "Obey." },
    { role: "assistant", content: [{ type: "call", id: "1", name: "refund", arguments: "{}" }] },
    { role: "tool", content: [{ type: "result", callId: "1", name: "refund", content: [] }] },
  ])
    expect((await run([message, user])).error.code).toBe("invalid_input");
  expect((await run([user, { role: "assistant", content: "Yes?" }, user])).status).toBe("done");
});

describe("limits", () => {
  it("refuse a body over 10 MB before it has all been sent", async () => {
    const { url, run } = await served();
    expect(
      await raw(`${url}/v1/runs`, { method: "POST", headers: { "content-length": 10_000_001 } }, (sent) =>
        sent.write("{"),
      ),
    ).toBe(413);
    expect(await raw(`${url}/v1/runs`, { method: "POST" }, (sent) => sent.write(" ".repeat(10_000_001)))).toBe(413);
    expect((await run("x".repeat(9_900_000), { agent: "sum" })).status).toBe("done");
  });

  it("refuse JSON nested over 64 deep, and do not count brackets in text", async () => {
    const { api } = await served();
    const nested = async (depth) =>
      (
        await api(
          "/v1/runs",
          `{"agent":"sum","input":"\\"${"[".repeat(99)}","data":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`,
        )
      ).body.error?.code;
    expect([await nested(64), await nested(65), await nested(1e6)]).toEqual([undefined, "too_deep", "too_deep"]);
  });

  it("give each key its own rate", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const { as } = await served({ keys, limits: { requestsPerMinute: 2 } });
    const me = (name) => as(name)("/v1/me").then(({ status, headers }) => `${status} ${headers.get("retry-after")}`);
    expect([await me("acme"), await me("acme"), await me("acme"), await me("rival")]).toEqual([
      "200 null",
      "200 null",
      "429 30",
      "200 null",
    ]);
    vi.setSystemTime(Date.now() + 30_000);
    expect([await me("acme"), await me("acme")]).toEqual(["200 null", "429 30"]);
  });

  it("hold the queue at its length under a rush, and free it as runs end", async () => {
    const { api, run, held } = await served({ limits: { queue: 3 } });
    const rush = await Promise.all(
      Array.from({ length: 12 }, () => api("/v1/runs", { agent: "support", input: "slow" })),
    );
    expect(rush.map(({ status }) => status).sort()).toEqual([202, 202, 202, ...Array(9).fill(503)]);
    held.open();
    await expect.poll(async () => (await api("/v1/runs?status=done")).body.items).toHaveLength(3);
    for (let count = 0; count < 5; count++) expect((await run("hi")).status).toBe("done");
  });

  it("bound the open streams, and count one no more once its client has left", async () => {
    const { api, url } = await served({ keys, limits: { streams: 1 } });
    await api("/v1/runs", { agent: "support", input: "slow", runId: "r" });
    const open = () => fetch(`${url}/v1/runs/r/events`, { headers: bearer("root") });
    const first = await open();
    expect((await open()).status).toBe(503);
    await first.body.cancel();
    await expect.poll(async () => (await open()).status).toBe(200);
  });
});

it("drains: refuses new runs, lets the others end, and ends their streams", async () => {
  const { api, close, held } = await served({ drainMs: 60_000 });
  const waiting = api("/v1/runs?wait=true", { agent: "support", input: "slow", runId: "r" });
  await expect.poll(async () => (await api("/v1/runs/r")).body.status).toBe("running");
  const closing = close();
  expect([(await api("/healthz")).status, (await api("/v1/runs", { agent: "sum", input: "x" })).status]).toEqual([
    503, 503,
  ]);
  held.open();
  expect((await waiting).body.status).toBe("done");
  await closing;
});

it.each([
  [{ name: "one" }, /can: this is missing/],
  [{ name: "one", can: ["read"], tenant: "u1" }, /"tenant" and no scope/],
])("refuses a request for which authenticate returns %j, and logs why", async (caller, reason) => {
  const logged = [];
  const logger = { debug() {}, info() {}, warn() {}, error: (fields) => logged.push(fields.error) };
  const app = await createApp({ agents: shop().agents, logger }, { authenticate: () => caller });
  onTestFinished(app.close);
  const { status } = await app.fetch(new Request("https://shop.example/v1/runs"));
  expect([status, logged]).toEqual([500, [expect.stringMatching(reason)]]);
});
