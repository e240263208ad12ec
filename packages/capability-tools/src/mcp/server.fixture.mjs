// A server that misbehaves on request. It notes each start and call in ledger.txt, in its working folder.
import { spawn } from "node:child_process";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";

if (existsSync("broken")) {
  console.error(`cannot log in with ${process.env.SHOP_TOKEN}`);
  process.exit(3);
}
appendFileSync("ledger.txt", "start ");
appendFileSync("pids.txt", `${process.pid} `);
console.error("a note on standard error");
console.log("a banner that is not JSON");
if (process.env.STUBBORN) {
  process.on("SIGTERM", () => {});
  setInterval(() => {}, 1000);
  const helper = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { stdio: "ignore" });
  appendFileSync("pids.txt", `${helper.pid} `);
}

let release;
let report;
const instructions = existsSync("instructions.txt") ? readFileSync("instructions.txt", "utf8") : undefined;
const capabilities = { tools: { listChanged: true } };
const server = new Server({ name: "shop", version: "1" }, { capabilities, instructions });
server.setRequestHandler("tools/list", ({ params }) => {
  const tools = JSON.parse(readFileSync("tools.json", "utf8"));
  const from = Number(params?.cursor ?? 0);
  return { tools: tools.slice(from, from + 2), ...(from + 2 < tools.length && { nextCursor: String(from + 2) }) };
});
server.setRequestHandler("tools/call", async ({ params: { name, arguments: input } }, { mcpReq }) => {
  const isFirst = !readFileSync("ledger.txt", "utf8").includes(name);
  appendFileSync("ledger.txt", `${name} `);
  if (input.crash && isFirst) process.exit(7);
  const progressToken = mcpReq._meta?.progressToken;
  if (input.hang || input.hold) {
    report = (progress) => mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress } });
  }
  if (input.progress) await report(input.progress);
  if (input.hang) {
    await new Promise((resolve) => mcpReq.signal.addEventListener("abort", resolve));
    appendFileSync("ledger.txt", "cancelled ");
  }
  if (input.hold) {
    await new Promise((resolve) => {
      release = resolve;
    });
  }
  if (input.release) release();
  if (input.waitMs) await new Promise((resolve) => setTimeout(resolve, input.waitMs));
  if (input.announce) await server.sendToolListChanged();
  if (input.throws) throw Object.assign(new Error("bad output"), { code: -32602 });
  return input.result ?? { content: [{ type: "text", text: `${name} done` }] };
});

// SPEAKS is "newest" for revision 2026-07-28 alone, and "both" for that and the older ones.
const { SPEAKS } = process.env;
if (SPEAKS) serveStdio(() => server, { legacy: SPEAKS === "newest" ? "reject" : "serve" });
else await server.connect(new StdioServerTransport());
