import { type Access, BelayError, type Middleware, type Tool } from "@agent/contracts";
import { type ModelGuard, needsModel } from "../guards/judge.ts";
import { permitted } from "../guards/permissions.ts";
import type { GuardOptions, Permission } from "../options/guard-options.ts";
import type { AgentTools } from "./agent-tools.ts";
import type { ModelFactory } from "./model-factory.ts";

export type Guards = { middleware: readonly Middleware[]; permissions: readonly Permission[] };

/** Gives each guard that judges by a model its model. */
export async function wireGuards(
  { middleware = [], permissions = [] }: GuardOptions,
  factory: ModelFactory,
): Promise<Guards> {
  const wired: Middleware[] = [];
  for (const one of middleware) {
    const needs = (one as Partial<ModelGuard>)[needsModel];
    if (needs) await factory.loadPriceList();
    wired.push(needs ? needs.bind(factory.make(needs.model)) : one);
  }
  return { middleware: wired, permissions: [permissions].flat() };
}

/** An agent's tools as one run may see them. Belay's unlisted ones only read what the conversation already holds. */
export function toolsWithin(
  tools: AgentTools,
  agent: string,
  rules: readonly Permission[],
  access: Access,
): Pick<AgentTools, "get" | "list"> {
  if (rules.length === 0 && !access.tools) return tools;
  let known: ((name: string) => boolean) | undefined;
  const allows = (name: string): boolean => {
    known ??= permitted(rules, agent, access);
    return known(name);
  };
  return {
    get: (name) => (tools.isUnlisted(name) || allows(name) ? tools.get(name) : undefined),
    list: () => tools.list().filter(({ name }) => allows(name)),
  };
}

/** A misspelt name would leave the real tool allowed. `mayList` tells the names that a server could still list. */
export function assertDenials(
  owner: string,
  rules: readonly Permission[],
  tools: readonly Tool[],
  mayList: (name: string) => boolean,
): void {
  const names = rules.flatMap(({ deny = [] }) => deny).filter((name) => !name.includes("*"));
  const stray = names.find((name) => !tools.some((tool) => tool.name === name) && !mayList(name));
  if (stray === undefined) return;
  const message = `The permissions of ${owner} deny "${stray}", which is no tool there. Check the name, or write "${stray}*" for one that is registered later.`;
  throw new BelayError("invalid_config", message);
}
