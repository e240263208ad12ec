import { hash } from "node:crypto";
import { canonicalJson, type Json, type Tool } from "@agent/contracts";

const fingerprints = new WeakMap<Tool, string>();

/** What an approval is bound to, besides the call and its arguments. */
export function fingerprintOf(tool: Tool): string {
  const { name, description, inputSchema, version } = tool;
  const fingerprint = fingerprints.get(tool) ?? digest(canonicalJson({ name, description, inputSchema, version }));
  fingerprints.set(tool, fingerprint);
  return fingerprint;
}

/** `meant` are the arguments without their defaults, and `value` is what `execute` would be given. */
export function identityOf(tool: Tool, meant: Json, value: unknown): string[] {
  const byArguments = digest(`${tool.name}\n${canonicalJson(meant)}`);
  return tool.key ? [byArguments, digest(`${tool.name} key\n${String(tool.key(value))}`)] : [byArguments];
}

function digest(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 22);
}
