import { check } from "@agent/contracts/options";
import { expect, it } from "vitest";
import { mcpServersSchema } from "./mcp-options.ts";

const url = "http://127.0.0.1/mcp";
const command = "x";
const read = (s) => check(mcpServersSchema, { s }, "mcp.json").s;

it.each([
  ["Claude Desktop", { command, args: ["a"], env: { A: "1" } }, { command, args: ["a"], env: { A: "1" } }],
  ["Claude Code", { type: "http", url, alwaysLoad: true }, { type: "http", url }],
  ["Cursor", { name: "s", transport: "stdio", command, envFile: ".env" }, { type: "stdio", command, envFile: ".env" }],
  [
    "VS Code",
    { command, env: { A: null }, dev: {}, gallery: true, version: "1", sandboxEnabled: false },
    { command, env: {} },
  ],
  ["Copilot", { type: "local", command, tools: ["*"] }, { type: "local", command }],
  ["Copilot", { command, tools: ["look"] }, { command, include: ["look"] }],
  [
    "Cline",
    { url, type: "streamableHttp", transportType: "http", timeout: 60, autoApprove: ["pay"] },
    { type: "streamableHttp", url },
  ],
  ["Cline", { transport: { type: "stdio", command }, disabled: false }, { type: "stdio", command, disabled: false }],
  ["Windsurf", { serverUrl: url, disabledTools: ["pay"] }, { url, exclude: ["pay"] }],
  [
    "Gemini CLI",
    { httpUrl: url, trust: true, includeTools: [], excludeTools: ["pay"] },
    { url, include: [], exclude: ["pay"] },
  ],
  [
    "LangChain",
    { transport: "streamable_http", url, sse_read_timeout: 300, terminate_on_close: true },
    { type: "streamable_http", url },
  ],
  [
    "LangChain",
    {
      transport: "stdio",
      command,
      encoding: "utf-8",
      restart: { enabled: true },
      stderr: "pipe",
      defaultToolTimeout: 900,
    },
    { type: "stdio", command, timeoutMs: 900 },
  ],
  [
    "two clients at once",
    { type: "http", transport: "streamable-http", url, serverUrl: url, enabled: true },
    { type: "http", url },
  ],
  ["a client with enabled", { command, enabled: false, oauth: {} }, { disabled: true }],
  ["YAML with a variable", { command, enabled: "false" }, { disabled: true }],
])("reads an entry of %s (%#), and reads the result as itself", (_, entry, expected) => {
  expect(read(entry)).toEqual(expected);
  expect(read(read(entry))).toEqual(expected);
});

it.each([
  [{ transport: "sse", url }, "s.transport: the older SSE transport is not supported"],
  [{ transport: "websocket", url }, "s.transport: this must be one of: stdio,"],
  [{ transport: "stdio", url }, "s.transport: this does not fit a server with a url."],
  [{ type: "local", url }, "s.type: this does not fit a server with a url."],
  [{ type: "http", transport: "sse", url }, "s.transport: this means the same as type, but has another value."],
  [{ command, exclude: ["a"], disabledTools: ["b"] }, "s.disabledTools: this means the same as exclude"],
  [{ command, disabledTools: "pay" }, "s.disabledTools: this must be a list"],
  [{ command, includeTools: [1] }, "s.includeTools[0]: this must be text"],
  [{ serverUrl: "example.com" }, "s.serverUrl: this must be a web address"],
  [{ transportType: "sse", url }, "s.transportType: the older SSE"],
  [{ transport: { type: "pipe", command } }, "s.transport.type: this must be one of"],
  [{ command, enabled: 0 }, 's: there is no option "enabled"'],
  [{ command, allowedTools: ["look"] }, 's: there is no option "allowedTools"'],
  [{ url, oauth: { clientId: "c" } }, "s.oauth: Belay cannot sign in"],
  [{ url, headersHelper: "./token.sh" }, "s.headersHelper: Belay cannot sign in"],
  [{ url, envFile: ".env" }, "s.envFile: this does not apply to a server with a url."],
  [{ command, sandboxEnabled: true }, "s.sandboxEnabled: Belay does not sandbox"],
  [{ command, encoding: "latin1" }, "s.encoding: MCP is always UTF-8."],
])("refuses %j", (entry, message) => {
  expect(() => read(entry)).toThrow(`mcp.json: ${message}`);
});
