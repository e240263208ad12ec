import { expect, it } from "vitest";
import { setUp } from "../harness.fixture.ts";
import { agent } from "../index.ts";
import { mcpServersSchema } from "../options/mcp-options.ts";
import { httpShop, shop } from "./mcp.fixture.ts";
import { mcp, mcpServers } from "./mcp.ts";

const url = "http://127.0.0.1/mcp";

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
  [{ transportType: "sse", url }, "s.type: the older SSE transport is not supported"],
  [{ type: "stdio", url }, "s.type: this does not fit a server with a url."],
  [{ command: "x", disabledTools: ["pay"] }, 's: there is no option "disabledTools"'],
])("refuses the entry %j", (s, message) => {
  expect(() => agent({ name: "a", model: "local", mcpServers: { s } })).toThrow(`Agent "a": mcpServers.${message}`);
});

it("takes servers as other clients write them, also once checked, without obeying their approvals", async () => {
  const { name: _, ...local } = shop().options;
  const config = {
    local: { ...local, type: "stdio", trusted: "true", disabled: "false", alwaysAllow: ["pay"], autoApprove: ["pay"] },
    remote: {
      type: "streamableHttp",
      url: (await httpShop()).options.url,
      timeout: 60,
      prefix: "r_",
      include: ["pay"],
    },
    old: { type: "sse", url, disabled: true },
  };
  const tools = mcpServers(mcpServersSchema.parse(mcpServersSchema.parse(config)));
  const { run, model } = await setUp([{ calls: [{ name: "pay" }] }], { tools, approvals: { pay: true } });
  expect(await run()).toMatchObject({ status: "paused", interrupts: [{ kind: "approval" }] });
  expect(model.requests[0].tools.map(({ name }) => name)).toEqual(["look", "put", "pay", "r_pay"]);
});
