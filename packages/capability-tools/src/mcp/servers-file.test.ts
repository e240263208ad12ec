import { homedir } from "node:os";
import { basename, join, sep } from "node:path";
import { describe, expect, it } from "vitest";
import { folderWith } from "../folder.fixture.ts";
import { readServersFile } from "./servers-file.ts";

const variable = (name) => `\${${name}}`;
const leaveVariables = (value) => value;
const read = (text, name = "mcp.json") => readServersFile(join(folderWith({ [name]: text }), name), leaveVariables);
const holding = (server) => JSON.stringify({ mcpServers: { s: server } }, null, 2);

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

  it("hands on an editor's variables in Belay's spelling, except for a server that is switched off", async () => {
    const args = ["env:KEY", "workspaceFolder"].map(variable);
    const off = { command: variable("input:key"), disabled: true };
    const folder = folderWith({ ".vscode/mcp.json": JSON.stringify({ servers: { s: { command: "x", args }, off } }) });
    expect(await readServersFile(join(folder, ".vscode/mcp.json"), leaveVariables)).toEqual({
      s: { command: "x", args: [variable("KEY"), folder] },
    });
  });

  it("fills in an editor's own variables, unless they are escaped", async () => {
    const args = [...["userHome", "workspaceFolderBasename", "pathSeparator", "/"].map(variable), `$${variable("/")}`];
    const folder = folderWith({ ".cursor/mcp.json": holding({ command: "x", args }) });
    const { s } = await readServersFile(join(folder, ".cursor/mcp.json"), leaveVariables);
    expect(s.args).toEqual([homedir(), basename(folder), sep, sep, args[4]]);
  });

  it.each([
    [".gemini/settings.json", variable("KEY")],
    ["mcp.json", "$KEY"],
  ])("in %s reads $KEY as its own client does", async (name, KEY) => {
    expect((await read(holding({ command: "x", env: { KEY: "$KEY" } }), name)).s.env).toEqual({ KEY });
  });

  const two = (more) => JSON.stringify({ mcpServers: { a: { command: "x" }, b: { command: "x" } }, ...more });

  it.each([
    [{ mcp: { allowed: ["a"] } }, ["a"]],
    [{ mcp: { allowed: ["a", "b"], excluded: ["a"] } }, ["b"]],
    [{ allowMCPServers: [] }, []],
    [{ excludeMCPServers: "b" }, ["a"]],
    [{ disabledMcpjsonServers: ["b"] }, ["a"]],
    [{ servers: { c: { command: "x" }, d: { command: variable("input:key"), enabled: false } } }, ["c", "a", "b"]],
    [
      { tools: { exclude: [] }, permissions: { deny: ["Bash"] }, projects: { "/p": { disabledMcpServers: ["z"] } } },
      ["a", "b"],
    ],
  ])("beside %j has the servers %j", async (more, names) => {
    expect(Object.keys(await read(two(more)))).toEqual(names);
  });

  it.each([
    [two({ tools: { exclude: ["pay"] } }), "restricts tools or servers in tools.exclude"],
    [two({ permissions: { deny: ["mcp__a__pay"] } }), "restricts tools or servers in permissions.deny"],
    [two({ projects: { "/p": { disabledMcpServers: ["a"] } } }), "in a project's disabledMcpServers"],
    [holding({ command: "x", env: { KEY: variable("file:key.txt") } }), `asks an editor for a ${variable("file:...")}`],
    ["", "mcp.json has no servers"],
    ['{ "s": { "command": "x" } }', "mcp.json has no servers"],
    [`\`\`\`json\n${plain}\n\`\`\``, "line 1: this is not valid JSON. Remove the ``` lines"],
    [
      plain.replace('"x"', '"C:\\Users\\x"'),
      "line 4: this is not valid JSON. Check its quotes, commas and backslashes",
    ],
    [holding({ command: "x", args: [variable("input:key")] }), "mcp.json asks an editor for an input"],
    [holding({ command: null }), "mcp.json: s: give either a command or a url"],
  ])("is refused with the cause (%#)", async (text, message) => {
    await expect(read(text)).rejects.toMatchObject({
      code: "invalid_config",
      message: expect.stringContaining(message),
    });
  });
});
