import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import fastifyCompress from "@fastify/compress";
import compression from "compression";
import express from "express";
import express4 from "express-4";
import fastify from "fastify";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { WebSocket } from "ws";
import { createApp } from "../create-app.ts";
import { bearer, keys, shop } from "../server.fixture.ts";
import { toNodeHandler } from "./node-handler.ts";

const json = { "content-type": "application/json" };
const everything = { type: () => true, limit: "20mb" };

const inExpress =
  (parser, make = express) =>
  (handler) =>
    createServer(
      make()
        .use(compression({ threshold: 0 }), parser(make))
        .use("/agents", handler),
    );

async function inFastify(handler) {
  const app = fastify({ bodyLimit: 20_000_000 });
  await app.register(fastifyCompress, { threshold: 0 });
  app.addHook("onRequest", async (_, reply) => void reply.header("x-host", "fastify"));
  await app.register(async (inner) => inner.all("/*", handler), { prefix: "/agents" }).ready();
  return app.server;
}

const hosts = {
  "Express with no parser": inExpress(() => (_request, _response, next) => next()),
  "express.json": inExpress(({ json }) => json({ limit: "20mb" })),
  "express.text": inExpress(({ text }) => text(everything)),
  "express.raw": inExpress(({ raw }) => raw(everything)),
  "express.urlencoded": inExpress(({ urlencoded }) => urlencoded()),
  "Express 4's json": inExpress(({ json }) => json({ limit: "20mb" }), express4),
  "Express 4's urlencoded": inExpress(({ urlencoded }) => urlencoded({ extended: true }), express4),
  Fastify: inFastify,
};

/** The shop, in the server that `host` makes of its handler. `call` sends a request below /agents. */
async function mounted(host, options, more) {
  const made = shop();
  const app = await createApp({ agents: made.agents, server: { keys, drainMs: 0 }, ...more }, options);
  const server = await host(toNodeHandler(app));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(async () => {
    made.held.open();
    await app.close();
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}/agents`;
  const call = (path, body, { headers = body && json, ...init } = {}) =>
    fetch(url + path, { method: body ? "POST" : "GET", body, ...init, headers: { ...bearer("root"), ...headers } });
  return { ...made, app, server, url, call };
}

const start = (input) => JSON.stringify({ agent: "support", input });
const refusal = async (response) => [response.status, (await response.json()).error.code];

describe.each(Object.entries(hosts))("behind %s", (_, host) => {
  it("serves runs and the Studio under a prefix, and keeps the limits on a body", async () => {
    const { call } = await mounted(host);
    const long = "é".repeat(100_000);
    const run = await (await call("/v1/runs?wait=true", start(long))).json();
    expect(run.output).toBe(`You said: ${long}`);
    expect((await call(`/v1/runs/${run.runId}/cancel`, undefined, { method: "POST" })).status).toBe(202);
    expect(await (await call("/")).text()).toContain("Belay Studio");

    const nested = (depth) => `{"data":${"[".repeat(depth)}${"]".repeat(depth)}}`;
    expect(await refusal(await call("/v1/runs", nested(65)))).toEqual([400, "too_deep"]);
    expect(await refusal(await call("/v1/runs", nested(20_000)))).toEqual([400, "too_deep"]);
    expect(await refusal(await call("/v1/runs", start("x".repeat(10_000_000))))).toEqual([413, "too_large"]);
  });

  it("streams as the run goes, and frees the stream but not the run when the client leaves", async () => {
    const { call, held, app } = await mounted(host);
    const run = await app.runtime.start("support", "slow");
    const openStreams = async () => /^belay_\w*streams\w* (\d+)$/m.exec(await (await call("/metrics")).text())[1];
    const response = await call(`/v1/runs/${run.id}/events`);
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      if (!chunk.includes('"text":"."')) continue;
      expect(await openStreams()).toBe("1");
      break;
    }
    await vi.waitFor(async () => expect(await openStreams()).toBe("0"), 30_000);
    held.open();
    expect(await run.outcome()).toMatchObject({ status: "done" });
  });
});

it.each([undefined, "/agents", "/other"])("serves at the mount's prefix when basePath is %s", async (basePath) => {
  for (const host of [hosts["express.json"], inFastify])
    expect((await (await mounted(host, { basePath })).call("/v1/agents")).status).toBe(200);
});

it("adds the slash that the Studio's address needs", async () => {
  const { call, url } = await mounted(hosts["express.json"]);
  expect(await call("")).toMatchObject({ status: 200, url: `${url}/` });
});

it("serves node:http, and the WebSocket beside it, at basePath", async () => {
  const { call, url, app, server } = await mounted(createServer, { basePath: "/agents" });
  expect((await call("/v1/runs", start("Hello"))).status).toBe(202);
  server.on("upgrade", app.upgrade);
  const socket = new WebSocket(`${url.replace("http", "ws")}/v1/ws`, { headers: bearer("root") });
  await once(socket, "open");
  socket.terminate();
});

it("takes a body that the parser has inflated", async () => {
  const { call } = await mounted(hosts["express.json"]);
  const headers = { ...json, "content-encoding": "gzip" };
  const response = await call("/v1/runs?wait=true", gzipSync(start("Hello")), { headers });
  expect((await response.json()).output).toBe("You said: Hello");
});

it("takes the body as a third argument, beside a raw request", async () => {
  const { call } = await mounted(
    (handler) => inFastify((request, reply) => handler(request.raw, reply.hijack().raw, request.body)),
    { basePath: "/agents" },
  );
  expect((await (await call("/v1/runs?wait=true", start("Hello"))).json()).output).toBe("You said: Hello");
});

it("never takes a parsed form for JSON", async () => {
  const { call } = await mounted(hosts["express.urlencoded"]);
  const response = await call("/v1/runs", new URLSearchParams({ agent: "support", input: "Hello" }), { headers: {} });
  expect(response.status).toBe(400);
  expect((await response.json()).error.message).toContain("Content-Type: application/json");
});

it("logs the cause when middleware has read the body and kept nothing", async () => {
  const logger = { debug() {}, info() {}, warn() {}, error: vi.fn() };
  const swallowing = inExpress(() => (request, _, next) => text(request).then(() => next()));
  const { call } = await mounted(swallowing, {}, { logger });
  expect(await refusal(await call("/v1/runs", start("Hello")))).toEqual([500, "invalid_config"]);
  expect(logger.error.mock.calls[0][0].error).toContain("Mount Belay before that middleware");
});

it("gives authenticate the server's own request, and keeps the headers of Fastify's hooks", async () => {
  const signingIn = inExpress(() => (request, _, next) => {
    request.user = request.query.as;
    next();
  });
  const authenticate = (_, { user }) => user && { name: user, can: ["read"] };
  const { url } = await mounted(signingIn, { authenticate });
  expect([(await fetch(`${url}/v1/agents?as=ann`)).status, (await fetch(`${url}/v1/agents`)).status]).toEqual([
    200, 401,
  ]);
  expect((await (await mounted(inFastify)).call("/healthz")).headers.get("x-host")).toBe("fastify");
});

it("refuses what is not an app", () => {
  expect(() => toNodeHandler(Promise.resolve({}))).toThrow("toNodeHandler(await createApp(config))");
});
