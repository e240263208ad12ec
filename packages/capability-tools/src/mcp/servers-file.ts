import { dirname } from "node:path";
import { BelayError, isRecord, mapStrings } from "@agent/contracts";
import { check } from "@agent/contracts/options";
import { readTextFile } from "@agent/infra";
import type { ParseError } from "jsonc-parser";
import { type CheckedServers, mcpServersSchema } from "./mcp-options.ts";

/**
 * Reads the servers from another client's JSON file, which may have comments and trailing commas.
 * `interpolate` fills in each `${NAME}`. The caller gives it, so that variables work here as they do in `belay.yaml`.
 */
export async function readServersFile(
  path: string,
  interpolate: (value: unknown, file: string) => unknown,
): Promise<CheckedServers> {
  const { parse } = await import("jsonc-parser");
  const refuse = (why: string): BelayError => new BelayError("invalid_config", `${path}${why}`);
  const text = readTextFile(path, "file of MCP servers");
  const errors: ParseError[] = [];
  const document: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors[0] && text.trim() !== "") {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    const hint = text.trim().startsWith("```")
      ? "Remove the ``` lines around it."
      : "Check its quotes, commas and backslashes.";
    throw refuse(`, line ${line}: this is not valid JSON. ${hint}`);
  }
  const servers = isRecord(document) && (document.mcpServers ?? document.servers);
  if (!isRecord(servers)) throw refuse(' has no servers. It needs { "mcpServers": { "name": { ... } } }.');

  // Disabled servers are dropped first, so that their variables need not be set.
  const wanted = Object.entries(servers).filter(([, server]) => Object(server).disabled !== true);
  const plain = mapStrings(Object.fromEntries(wanted), (value) => {
    if (value.includes("${input:")) throw refuse(" asks an editor for an input. Use an environment variable there.");
    return value.replaceAll("${env:", "${").replace(/\$\{workspaceFolder\}/g, () => workspaceOf(path));
  });
  return check(mcpServersSchema, interpolate(plain, path), path);
}

/** Editors keep the file in a folder such as .vscode, at the top of the workspace. */
function workspaceOf(path: string): string {
  return dirname(path).replace(/[\\/]\.(vscode|cursor)$/, "");
}
