import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Server, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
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
  const [requests, calls] = [[], []];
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
  const server = createServer(async (request, response) => {
    const { method, headers, url } = request;
    const body = Buffer.concat(await request.toArray()).toString() || undefined;
    const seen = { method, headers, url, rpc: body && JSON.parse(body).method };
    requests.push(seen);
    response.on("close", () => Object.assign(seen, { closed: true }));
    if (intercept(seen, response)) return;
    const id = headers["mcp-session-id"];
    const transport = id ? sessions.get(id) : await open();
    if (!transport) return void response.writeHead(404).end();
    const reply = await transport.handleRequest(new Request(`http://127.0.0.1${url}`, { method, headers, body }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).flushHeaders();
    for await (const chunk of reply.body ?? []) response.write(chunk);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(stop);
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  const count = (rpc) => requests.filter((request) => request.rpc === rpc).length;
  return { options: { name: "shop", url, trusted: true }, requests, calls, count, sessions, stop };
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
