import { homedir } from "node:os";
import { basename, dirname, sep } from "node:path";
import { BelayError, isRecord, mapStrings } from "@agent/contracts";
import { check } from "@agent/contracts/options";
import { readTextFile } from "@agent/infra";
import type { ParseError } from "jsonc-parser";
import { type CheckedServers, mcpServersSchema } from "./mcp-options.ts";
import { isDisabled } from "./other-clients.ts";

// Settings of Gemini CLI and Claude Code that stand beside the servers, by their paths in the file.
const allowedServers = ["mcp.allowed", "allowMCPServers"];
const disabledServers = ["mcp.excluded", "excludeMCPServers", "disabledMcpjsonServers", "disabledMcpServers"];

/**
 * Reads the servers from another client's JSON file, which may have comments and trailing commas.
 * `interpolate` fills in each `${NAME}`. The caller gives it, so that variables work here as they do in `belay.yaml`.
 */
export async function readServersFile(
  path: string,
  interpolate: (value: unknown, file: string) => unknown,
): Promise<CheckedServers> {
  const document = await parseFile(path);
  const groups = [Object(document).servers, Object(document).mcpServers].filter(isRecord);
  if (groups.length === 0) throw refusal(path, ' has no servers. It needs { "mcpServers": { "name": { ... } } }.');

  const listed = (setting: string): unknown[] | undefined => listAt(document, setting);
  const isAllowed = (name: string): boolean =>
    allowedServers.every((setting) => listed(setting)?.includes(name) ?? true) &&
    !disabledServers.some((setting) => listed(setting)?.includes(name));
  // Disabled servers are dropped first, so that their variables need not be set.
  const all = Object.entries(Object.assign({}, ...groups));
  const wanted = Object.fromEntries(all.filter(([name, server]) => isAllowed(name) && !isDisabled(server)));

  const restriction = restrictionIn(document, Object.keys(wanted));
  if (restriction) {
    const next = "Copy the servers to a file of their own, and use exclude or disabled there.";
    throw refusal(path, ` restricts tools or servers in ${restriction}, which Belay cannot follow. ${next}`);
  }
  const plain = mapStrings(wanted, (text) => withPlainVariables(text, path));
  return check(mcpServersSchema, interpolate(plain, path), path);
}

function refusal(path: string, why: string): BelayError {
  return new BelayError("invalid_config", `${path}${why}`);
}

async function parseFile(path: string): Promise<unknown> {
  const { parse } = await import("jsonc-parser");
  const text = readTextFile(path, "file of MCP servers");
  const errors: ParseError[] = [];
  const document: unknown = parse(text, errors, { allowTrailingComma: true });
  if (!errors[0] || text.trim() === "") return document;
  const line = text.slice(0, errors[0].offset).split("\n").length;
  const hint = text.trim().startsWith("```")
    ? "Remove the ``` lines around it."
    : "Check its quotes, commas and backslashes.";
  throw refusal(path, `, line ${line}: this is not valid JSON. ${hint}`);
}

/** The list at a dotted path. A single value counts as a list of one. */
function listAt(document: unknown, setting: string): unknown[] | undefined {
  const value = setting.split(".").reduce((outer, key) => Object(outer)[key], document);
  return value === undefined || value === null ? undefined : [value].flat();
}

/**
 * The first setting that may restrict these servers in terms that only its own client can read: by that client's names
 * for tools, or for one of its projects.
 */
function restrictionIn(document: unknown, servers: string[]): string | undefined {
  const forTools = ["tools.exclude", "excludeTools"].find((setting) => listAt(document, setting)?.length);
  if (forTools) return forTools;
  if (listAt(document, "permissions.deny")?.some((rule) => String(rule).startsWith("mcp__"))) return "permissions.deny";
  const projects = Object.values(Object(Object(document).projects));
  const disabled = projects.flatMap((project) => listAt(project, "disabledMcpServers") ?? []);
  return servers.some((name) => disabled.includes(name)) ? "a project's disabledMcpServers" : undefined;
}

/** Fills in an editor's own variables, and writes those of the environment as `${NAME}`. */
function withPlainVariables(text: string, path: string): string {
  const [, kind] = /\$\{(input|file|command|config):/.exec(text) ?? [];
  if (kind) {
    const wanted = kind === "input" ? "an input" : `a \${${kind}:...}`;
    throw refusal(path, ` asks an editor for ${wanted}. Use an environment variable there.`);
  }
  // Clients keep the file in a folder such as .vscode, at the top of the workspace.
  const workspace = dirname(path).replace(/[\\/]\.(vscode|cursor|gemini)$/, "");
  const values = new Map([
    ["workspaceFolder", workspace],
    ["workspaceFolderBasename", basename(workspace)],
    ["userHome", homedir()],
    ["pathSeparator", sep],
    ["/", sep],
  ]);
  // Only Gemini CLI reads `$NAME` as a variable. To the other clients it is plain text.
  const braced =
    basename(dirname(path)) === ".gemini" ? text.replace(/\$([A-Za-z_]\w*)/g, (_, name) => `\${${name}}`) : text;
  return braced
    .replaceAll("${env:", "${")
    .replace(/(?<!\$)\$\{([\w/]+)\}/g, (whole, name) => values.get(name) ?? whole);
}
