import { hash } from "node:crypto";
import type { ReplyPart, ToolSpec } from "@agent/contracts";
import { withRealKeys } from "../schemas/key-aliases.ts";

/**
 * A tool's name in a form that every vendor accepts. It depends only on the name, so it is the same in every request
 * and after a restart. A changed name ends in a hash, which keeps `a.b` apart from `a_b`.
 */
export function wireName(name: string): string {
  if (/^[A-Za-z_][\w-]{0,63}$/.test(name)) return name;
  const plain = name.replace(/[^\w-]/g, "_").replace(/^(?![A-Za-z_])/, "_");
  return `${plain.slice(0, 55)}_${hash("sha256", name, "hex").slice(0, 8)}`;
}

/** The tool that a model means, whether it used the tool's real name or its wire name. */
export function toolNamed(name: string, tools: readonly ToolSpec[]): ToolSpec | undefined {
  return tools.find((tool) => tool.name === name) ?? tools.find((tool) => wireName(tool.name) === name);
}

/** Gives each call its tool's real name and property keys, in place of those that the vendor was given. */
export function withRealNames(parts: readonly ReplyPart[], tools: readonly ToolSpec[]): ReplyPart[] {
  return parts.map((part) => {
    const tool = part.type === "call" && toolNamed(part.name, tools);
    return tool ? { ...part, name: tool.name, arguments: withRealKeys(part.arguments, tool.inputSchema) } : part;
  });
}

/**
 * The real name of the tool that a call names. Models sometimes add a control token such as `<|channel|>`, or a
 * namespace, to an otherwise exact name, and those are removed. An unknown name is returned unchanged.
 */
export function bareName(name: string, tools: readonly ToolSpec[]): string {
  const exact = toolNamed(name, tools);
  if (exact) return exact.name;
  const [head = name] = name.split("<|", 1);
  return toolNamed(head.trim().replace(/^(functions|default_api)[.:]/, ""), tools)?.name ?? name;
}

/** Like `withRealNames`, after applying `bareName` to each call. */
export function withBareNames(parts: readonly ReplyPart[], tools: readonly ToolSpec[]): ReplyPart[] {
  const bare = parts.map((part) => (part.type === "call" ? { ...part, name: bareName(part.name, tools) } : part));
  return withRealNames(bare, tools);
}
