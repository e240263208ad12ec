import { hash } from "node:crypto";
import { canonicalJson, type Json, type Tool } from "@agent/contracts";

const fingerprints = new WeakMap<Tool, string>();

/** A hash of the tool's definition. An approval covers only the tool whose fingerprint it was given for. */
export function fingerprintOf(tool: Tool): string {
  const { name, description, inputSchema, version } = tool;
  const fingerprint = fingerprints.get(tool) ?? digest(canonicalJson({ name, description, inputSchema, version }));
  fingerprints.set(tool, fingerprint);
  return fingerprint;
}

/**
 * Hashes by which a repeated call is recognised: one of its arguments, and one of its `key` if the tool has that
 * option. `explicit` are the arguments without their defaults, and `value` is what `execute` would be given.
 */
export function identityOf(tool: Tool, explicit: Json, value: unknown): string[] {
  const byArguments = digest(`${tool.name}\n${canonicalJson(explicit)}`);
  return tool.key ? [byArguments, digest(`${tool.name} key\n${String(tool.key(value))}`)] : [byArguments];
}

function digest(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 22);
}
