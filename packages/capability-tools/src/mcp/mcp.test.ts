import { check } from "@agent/contracts/options";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { mcp, mcpServers } from "./mcp.ts";
import { mcpServersOption, mcpServersSchema } from "./mcp-options.ts";

const url = "http://127.0.0.1/mcp";
const variable = (name) => `\${${name}}`;
const checkAgent = (options) => check(z.object({ mcpServers: mcpServersOption }), options, 'Agent "a"');

it.each([
  [{}, "give either a command or a url."],
  [{ command: "x", url }, "give either a command or a url."],
  [{ command: "x", exlude: [] }, 'there is no option "exlude". Did you mean "exclude"?'],
  [{ url, env: { A: 1 } }, "env: this does not apply to a server with a url."],
  [{ url: "localhost:3000" }, "url: this must be a web address"],
  [{ url, headers: { key: "a\nb" } }, "headers.key: this must be one line"],
  [{ command: "x", prefix: "a b" }, "prefix: use up to"],
])("refuses %j", (options, message) => {
  expect(() => mcp({ name: "s", ...options })).toThrow(`MCP server "s": ${message}`);
});

it.each([
  [{ type: "sse", url }, "s.type: the older SSE transport is not supported"],
  [{ transportType: "sse", url }, "s.transportType: the older SSE transport is not supported"],
  [{ type: "stdio", url }, "s.type: this does not fit a server with a url."],
  [{ command: "x", blockedTools: ["pay"] }, 's: there is no option "blockedTools"'],
])("refuses the entry %j", (s, message) => {
  expect(() => checkAgent({ mcpServers: { s } })).toThrow(`Agent "a": mcpServers.${message}`);
});

it("takes its own checked output as input, and leaves out a server that is switched off", () => {
  const local = { command: "x", type: "stdio", trusted: "true", disabled: "false", alwaysAllow: ["pay"] };
  const checked = mcpServersSchema.parse({ local, old: { type: "sse", url, disabled: true } });
  expect(checked).toEqual({
    local: { command: "x", type: "stdio", trusted: true, disabled: false },
    old: { disabled: true },
  });
  expect(mcpServersSchema.parse(checked)).toEqual(checked);
  expect(mcpServers(checked)).toHaveLength(1);
});

describe("an agent's mcpServers", () => {
  const files = { command: "x", args: ["data"] };

  it.each([
    [["mcp.json"], ": give servers by name"],
    [[{ name: "files", ...files }], ": give servers by name"],
    [files, ": give servers by name"],
    [{ mcpServers: { files } }, ': this is a whole file of servers. Give only what is under its "mcpServers".'],
    [{ files: { comand: "x" } }, '.files: there is no option "comand". Did you mean "command"?'],
    [{ files: {} }, ".files: give either a command or a url."],
    [{ files: { command: "x", args: "a b" } }, ".files.args: this must be a list, not text."],
    [{ files: { command: "x", env: { KEY: variable("env:KEY") } } }, ".files.env.KEY: this holds an editor's variable"],
  ])("refuses %j with the cause", (mcpServers, message) => {
    expect(() => checkAgent({ mcpServers })).toThrow(`Agent "a": mcpServers${message}`);
  });

  it("can have a server with the name of an option", () => {
    const mcpServers = { servers: { command: "x", env: { url: "y" } }, url: { command: "x" } };
    expect(checkAgent({ mcpServers }).mcpServers).toEqual(mcpServers);
  });
});
