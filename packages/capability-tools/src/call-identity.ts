import { hash } from "node:crypto";
import { canonicalJson, isSameJson, type Json, type Tool } from "@agent/contracts";

export type Arguments = Record<string, Json>;

const fingerprints = new WeakMap<Tool, string>();

/** What an approval is bound to, besides the call and its arguments. */
export function fingerprintOf(tool: Tool): string {
  const { name, description, inputSchema, version } = tool;
  const fingerprint = fingerprints.get(tool) ?? digest(canonicalJson({ name, description, inputSchema, version }));
  fingerprints.set(tool, fingerprint);
  return fingerprint;
}

/** Spelling out a default, or adding a field that the schema drops, does not make another call. */
export function identityOf(tool: Tool, given: Arguments, final: Arguments, value: unknown): string {
  if (tool.key) return digest(`${tool.name}\n${String(tool.key(value))}`);
  const fields = Object(tool.inputSchema.properties);
  const meant = Object.keys(given)
    .filter((name) => Object.hasOwn(final, name) && !isSameJson(final[name], fields[name]?.default))
    .map((name) => [name, final[name]]);
  return digest(`${tool.name}\n${canonicalJson(Object.fromEntries(meant))}`);
}

function digest(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 22);
}
