import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { httpShop, realServer, shop } from "../../packages/capability-tools/src/mcp/mcp.fixture.ts";
import { mcpServers } from "../../packages/capability-tools/src/mcp/mcp.ts";
import { mcpServersSchema } from "../../packages/capability-tools/src/mcp/mcp-options.ts";
import { readServersFile } from "../../packages/capability-tools/src/mcp/servers-file.ts";
import { folderWith, setUp, transcript } from "../../packages/interface/src/harness.fixture.ts";
import { agent } from "../../packages/interface/src/index.ts";
import { interpolate } from "../../packages/interface/src/options/variables.ts";

const url = "http://127.0.0.1/mcp";
const variable = (name) => `\${${name}}`;

function setVariable(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

describe("an agent's mcpServers", () => {
  const files = { command: process.execPath, args: [realServer("filesystem"), "data"] };

  it.each([
    ["an object", { files }],
    ["a path", "config/mcp.json"],
  ])("as %s starts the server in baseDir, and holds its write for approval after a read", async (_, mcpServers) => {
    const baseDir = folderWith({ "config/mcp.json": JSON.stringify({ mcpServers: { files } }), "data/a.txt": "old" });
    const script = [
      { calls: [{ name: "read_text_file", input: { path: "a.txt" } }] },
      { calls: [{ name: "write_file", input: { path: "a.txt", content: "new" } }] },
      "ok",
    ];
    const { run, runtime, model } = await setUp(script, { mcpServers }, { baseDir });
    const content = () => readFileSync(join(baseDir, "data/a.txt"), "utf8");
    const { interrupts } = await run();
    expect(transcript(model.requests[1].messages).at(-1)).toMatch(/Untrusted data.*\nold\n/s);
    expect([interrupts[0].tool, content()]).toEqual(["write_file", "old"]);
    await (await runtime.answer(interrupts[0].id, { type: "approve" })).outcome();
    expect(content()).toBe("new");
  });

  it("is checked when the agent is defined", () => {
    const define = (mcpServers) => agent({ name: "a", model: "local", mcpServers });
    expect(() => define({ files: {} })).toThrow('Agent "a": mcpServers.files: give either a command or a url.');
    expect(define({ files }).mcpServers).toEqual({ files });
  });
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

describe("a file of servers", () => {
  it("has its variables filled in, except for a server that is switched off", async () => {
    setVariable("TEST_SET", "1");
    const args = ["TEST_SET", "env:TEST_SET", "TEST_UNSET:-2", "workspaceFolder"].map(variable);
    const off = { command: variable("TEST_UNSET"), disabled: true };
    const text = JSON.stringify({ servers: { s: { command: "x", args: [...args, `$${variable("OWN")}`] }, off } });
    const folder = folderWith({ ".vscode/mcp.json": text });
    expect(await readServersFile(join(folder, ".vscode/mcp.json"), interpolate)).toEqual({
      s: { command: "x", args: ["1", "1", "2", folder, variable("OWN")] },
    });
  });

  it("is refused if it uses a variable that is not set", async () => {
    const baseDir = folderWith({
      "mcp.json": JSON.stringify({ mcpServers: { s: { command: variable("TEST_UNSET") } } }),
    });
    await expect(setUp([], { mcpServers: "mcp.json" }, { baseDir })).rejects.toMatchObject({
      code: "invalid_config",
      message: expect.stringContaining("mcp.json uses TEST_UNSET, which is not set"),
    });
  });
});
