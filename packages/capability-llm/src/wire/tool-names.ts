import { hash } from "node:crypto";
import type { ReplyPart, ToolSpec } from "@agent/contracts";

/**
 * A name that every vendor takes. It depends on the name alone, so it is the same in every request and after a restart,
 * and its hash keeps `a.b` apart from `a_b`.
 */
export function wireName(name: string): string {
  if (/^[A-Za-z_][\w-]{0,63}$/.test(name)) return name;
  const plain = name.replace(/[^\w-]/g, "_").replace(/^(?![A-Za-z_])/, "_");
  return `${plain.slice(0, 55)}_${hash("sha256", name, "hex").slice(0, 8)}`;
}

/** The tool that a model means, by either of its names. */
export function toolNamed(name: string, tools: readonly ToolSpec[]): ToolSpec | undefined {
  return tools.find((tool) => tool.name === name) ?? tools.find((tool) => wireName(tool.name) === name);
}

export function withOwnNames(parts: ReplyPart[], tools: readonly ToolSpec[]): ReplyPart[] {
  return parts.map((part) =>
    part.type === "call" ? { ...part, name: toolNamed(part.name, tools)?.name ?? part.name } : part,
  );
}

/** Models leak control tokens such as `<|channel|>`, and their namespace, into an otherwise exact name. */
export function bareName(name: string, tools: readonly ToolSpec[]): string {
  const exact = toolNamed(name, tools);
  if (exact) return exact.name;
  const [head = name] = name.split("<|", 1);
  return toolNamed(head.trim().replace(/^(functions|default_api)[.:]/, ""), tools)?.name ?? name;
}
