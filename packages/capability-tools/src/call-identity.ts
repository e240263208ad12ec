import { hash } from "node:crypto";
import { canonicalJson, type Json, jsonForm, type Tool } from "@agent/contracts";

const fingerprints = new WeakMap<Tool, string>();

/** A hash of the tool's definition. An approval covers only the tool whose fingerprint it was given for. */
export function fingerprintOf(tool: Tool): string {
  const { name, description, inputSchema, version } = tool;
  const fingerprint = fingerprints.get(tool) ?? digest(canonicalJson({ name, description, inputSchema, version }));
  fingerprints.set(tool, fingerprint);
  return fingerprint;
}

/**
 * Hashes by which a repeated call is recognised: one of its arguments, and one of its `key` if it has one.
 * `explicit` are the arguments without their defaults.
 */
export function identityOf(tool: Tool, explicit: Json, key: unknown): string[] {
  const byArguments = digest(`${tool.name}\n${canonicalJson(explicit)}`);
  if (key === undefined || key === null) return [byArguments];
  const text = typeof key === "object" ? canonicalJson(jsonForm(key)) : String(key);
  return [byArguments, digest(`${tool.name} key\n${text}`)];
}

function digest(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 22);
}
