import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  createMcpHandler,
  inputRequired,
  Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { folderWith } from "../folder.fixture.ts";

const pathOf = (path) => fileURLToPath(new URL(path, import.meta.url));
export const shopServer = pathOf("server.fixture.mjs");
export const realServer = (name) => pathOf(`../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);

export const definition = (name, more = {}) => ({ name, inputSchema: { type: "object" }, ...more });
export const shopTools = [
  definition("look", { annotations: { readOnlyHint: true } }),
  definition("put", { annotations: { idempotentHint: true } }),
  definition("pay"),
];

/** The options of a stdio server with these tools, and what it has done. */
export function shop(tools = shopTools, files = {}) {
  const folder = folderWith({ "tools.json": JSON.stringify(tools), ...files });
  const words = (name) => readFileSync(join(folder, name), "utf8").trim();
  return {
    folder,
    options: { name: "shop", command: process.execPath, args: [shopServer], cwd: folder, trusted: true },
    ledger: () => words("ledger.txt"),
    pids: () => words("pids.txt").split(" ").map(Number),
  };
}

/** An orphan that has ended may stay in the process table until something collects it. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** A streamable HTTP server on loopback. `intercept` may answer a request in its place, and then returns true. */
export async function httpShop(intercept = () => false) {
  const sessions = new Map();
  const calls = [];
  const open = async () => {
    const mcp = new Server({ name: "shop", version: "1" }, { capabilities: { tools: {} } });
    mcp.setRequestHandler("tools/list", () => ({ tools: shopTools }));
    mcp.setRequestHandler("tools/call", ({ params: { name } }) => {
      calls.push(name);
      return { content: [{ type: "text", text: `${name} done` }] };
    });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    await mcp.connect(transport);
    return transport;
  };
  const served = await serve(intercept, async (request) => {
    const id = request.headers.get("mcp-session-id");
    const transport = id ? sessions.get(id) : await open();
    return transport?.handleRequest(request) ?? new Response(null, { status: 404 });
  });
  return { ...served, calls, sessions };
}

/**
 * An HTTP server of revision 2026-07-28. With `legacy: "stateless"` it also speaks the older ones, without sessions. The
 * test may change `state`.
 */
export async function newHttpShop(legacy, intercept = () => false) {
  const state = { legacy, tools: shopTools };
  const calls = [];
  const make = () => {
    const capabilities = { tools: { listChanged: true } };
    const mcp = new Server({ name: "shop", version: "1" }, { capabilities, instructions: "In cents." });
    mcp.setRequestHandler("tools/list", () => ({ tools: state.tools }));
    mcp.setRequestHandler("tools/call", async ({ params: { name, arguments: input } }, { mcpReq }) => {
      calls.push(name);
      const params = { progressToken: mcpReq._meta?.progressToken, progress: 1 };
      if (input.progress) await mcpReq.notify({ method: "notifications/progress", params });
      if (input.hang) await once(mcpReq.signal, "abort").then(() => calls.push("cancelled"));
      if (input.twice && !mcpReq.requestState()) return inputRequired({ requestState: "half" });
      if (input.ask) return inputRequired({ inputRequests: { where: { method: "roots/list" } } });
      return { content: [{ type: "text", text: `${name} done` }] };
    });
    return mcp;
  };
  const handlers = Object.fromEntries(
    ["reject", "stateless"].map((one) => [one, createMcpHandler(make, { legacy: one })]),
  );
  onTestFinished(() => Promise.all(Object.values(handlers).map((handler) => handler.close())));
  const served = await serve(intercept, (request) => handlers[state.legacy].fetch(request));
  return { ...served, calls, state, announce: () => handlers[state.legacy].notify.toolsChanged() };
}

/**
 * A streamable HTTP server with an account for each Authorization header, whose value in `accounts` is its tools. It
 * refuses any other header, and a session under another header than its own. A call's result echoes the header.
 */
export async function tenantShop(accounts, onCall = () => {}) {
  const sessions = new Map();
  const calls = [];
  const open = async (token) => {
    const mcp = new Server({ name: "crm", version: "1" }, { capabilities: { tools: {} }, instructions: "In cents." });
    mcp.setRequestHandler("tools/list", () => ({ tools: accounts[token] }));
    mcp.setRequestHandler("tools/call", async ({ params: { name } }) => {
      calls.push(`${name} ${token}`);
      await onCall(token);
      return { content: [{ type: "text", text: `${name} done as ${token}` }] };
    });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => void sessions.set(id, { transport, token }),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    await mcp.connect(transport);
    return { transport, token };
  };
  const served = await serve(
    () => false,
    async (request) => {
      const [id, token] = ["mcp-session-id", "authorization"].map((name) => request.headers.get(name));
      const session = accounts[token] && (id ? sessions.get(id) : await open(token));
      return session?.token === token ? session.transport.handleRequest(request) : new Response(token, { status: 401 });
    },
  );
  return { ...served, calls, tokens: () => [...sessions.values()].map(({ token }) => token) };
}

async function serve(intercept, answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, headers, url } = request;
    const body = Buffer.concat(await request.toArray()).toString() || undefined;
    const seen = { method, headers, url, rpc: body && JSON.parse(body).method };
    requests.push(seen);
    const gone = new AbortController();
    response.on("close", () => {
      seen.closed = true;
      if (!response.writableEnded) gone.abort();
    });
    if (intercept(seen, response)) return;
    const reply = await answer(new Request(`http://127.0.0.1${url}`, { method, headers, body, signal: gone.signal }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).flushHeaders();
    for await (const chunk of reply.body ?? []) response.write(chunk);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(stop);
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  const count = (rpc) => requests.filter((request) => request.rpc === rpc).length;
  return {
    options: { name: "shop", url, trusted: true },
    requests,
    count,
    stop,
    cut: () => server.closeAllConnections(),
  };
}

// By itself it listens on every interface, and does not tell which port the system gave it.
const onLoopback = `import { Server } from "node:net";
const { listen } = Server.prototype;
Server.prototype.listen = function (port) {
  return listen.call(this, Number(port), "127.0.0.1", () => process.send(this.address().port));
};`;

export async function everythingOverHttp(wanted = 0) {
  const preload = `data:text/javascript,${encodeURIComponent(onLoopback)}`;
  const child = spawn(process.execPath, ["--import", preload, realServer("everything"), "streamableHttp"], {
    env: { PORT: String(wanted) },
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [port] = await once(child, "message");
  return { port, url: `http://127.0.0.1:${port}/mcp`, stop: () => child.kill("SIGKILL") && once(child, "exit") };
}
