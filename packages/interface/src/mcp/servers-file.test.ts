import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { folderWith, setUp, transcript } from "../harness.fixture.ts";
import { agent } from "../index.ts";
import { realServer } from "./mcp.fixture.ts";
import { readServersFile } from "./servers-file.ts";

const variable = (name) => `\${${name}}`;
const read = (text, name = "mcp.json") => readServersFile(join(folderWith({ [name]: text }), name));
const holding = (server) => JSON.stringify({ mcpServers: { s: server } }, null, 2);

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
    expect(() => agent({ name: "a", model: "local", mcpServers })).toThrow(`Agent "a": mcpServers${message}`);
  });

  it("can have a server with the name of an option", () => {
    const mcpServers = { servers: { command: "x", env: { url: "y" } }, url: { command: "x" } };
    expect(agent({ name: "a", model: "local", mcpServers }).mcpServers).toEqual(mcpServers);
  });
});

describe("a file of servers", () => {
  const plain = holding({ command: "x" });

  it.each([
    ["comments and trailing commas", '// Ours\n{ "mcpServers": { "s": { "command": "x", /* soon */ }, }, }'],
    ["UTF-16 and CRLF", Buffer.from(`\uFEFF${plain.replaceAll("\n", "\r\n")}`, "utf16le")],
    ["an editor's keys", '{ "inputs": [], "servers": { "s": { "command": "x", "autoApprove": [] } } }'],
    ["null for what is not set", holding({ command: "x", env: null, cwd: null, url: null })],
    ["spaces around the command", holding({ command: " x " })],
  ])("may have %s", async (_, text) => {
    expect(await read(text)).toEqual({ s: { command: "x" } });
  });

  it("has its variables filled in, except for a server that is switched off", async () => {
    setVariable("TEST_SET", "1");
    const args = ["TEST_SET", "env:TEST_SET", "TEST_UNSET:-2", "workspaceFolder"].map(variable);
    const off = { command: variable("TEST_UNSET"), disabled: true };
    const text = JSON.stringify({ servers: { s: { command: "x", args: [...args, `$${variable("OWN")}`] }, off } });
    const folder = folderWith({ ".vscode/mcp.json": text });
    expect(await readServersFile(join(folder, ".vscode/mcp.json"))).toEqual({
      s: { command: "x", args: ["1", "1", "2", folder, variable("OWN")] },
    });
  });

  it.each([
    ["", "mcp.json has no servers"],
    ['{ "s": { "command": "x" } }', "mcp.json has no servers"],
    [`\`\`\`json\n${plain}\n\`\`\``, "line 1: this is not valid JSON. Remove the ``` lines"],
    [
      plain.replace('"x"', '"C:\\Users\\x"'),
      "line 4: this is not valid JSON. Check its quotes, commas and backslashes",
    ],
    [holding({ command: variable("TEST_UNSET") }), "mcp.json uses TEST_UNSET, which is not set"],
    [holding({ command: "x", args: [variable("input:key")] }), "mcp.json asks an editor for an input"],
    [holding({ command: null }), "mcp.json: s: give either a command or a url"],
  ])("is refused with the cause (%#)", async (text, message) => {
    await expect(read(text)).rejects.toMatchObject({
      code: "invalid_config",
      message: expect.stringContaining(message),
    });
  });
});
