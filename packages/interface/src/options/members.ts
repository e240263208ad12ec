import { isDeepStrictEqual } from "node:util";
import { BelayError, type Tool } from "@agent/contracts";
import { check } from "@agent/contracts/options";
import { linkFault } from "@agent/orchestration/patterns";
import { type Definition, isFlow, type Member, nameOf } from "./agent-options.ts";
import { definitionSchema } from "./definition-schema.ts";
import { isRegistry, type ToolEntry, type ToolRecord, toolsIn } from "./tool-entries.ts";

/** What `asTool` returns: a tool that carries its agent, so that a runtime can find that agent. */
export type AgentTool = Tool & { member?: Member };

/** The agents that a definition runs or hands over to. */
export function membersOf(definition: Definition): Member[] {
  if (isFlow(definition)) return [...(definition.agents ?? [])];
  const { workers = [], handoffs = [], tools = [] } = definition;
  return [...workers, ...handoffs, ...membersIn(isRegistry(tools) ? tools.list() : tools)];
}

export function membersIn(tools: readonly ToolEntry[] | ToolRecord): Member[] {
  return toolsIn(tools).flatMap((tool) => (tool as AgentTool).member ?? []);
}

/**
 * Lists the given agents and then all of their members, each once. In the result, agents refer to each other by name
 * alone, so a change to an entry, such as a profile makes, holds wherever that agent is used.
 */
export function gatherAgents(listed: readonly Definition[]): Definition[] {
  const found = new Map<string, Definition>();
  for (const one of listed) {
    if (found.has(one.name)) throw sameName(one.name);
    found.set(one.name, byName(one));
  }
  const visited = new Set<Definition>();
  const visit = (definition: Definition, path: readonly string[]): void => {
    for (const member of membersOf(definition)) {
      if (path.includes(nameOf(member))) throw cycle([...path, nameOf(member)]);
      if (typeof member === "string" || visited.has(member)) continue;
      visited.add(member);
      const checked = check(definitionSchema, member, `Agent "${member.name}"`);
      visit(checked, [...path, member.name]);
      const known = found.get(member.name);
      // A user's registry keeps the original definition, which may rightly differ from a listed one that a profile changed.
      const isFixed = !isFlow(definition) && isRegistry(definition.tools);
      if (!known) found.set(member.name, byName(checked));
      else if (!isFixed && !isDeepStrictEqual(known, byName(checked))) throw sameName(member.name);
    }
  };
  for (const one of listed) visit(one, [one.name]);
  return [...found.values()];
}

function byName(definition: Definition): Definition {
  if (isFlow(definition)) return { ...definition, agents: definition.agents?.map(nameOf) };
  const { workers, handoffs, tools } = definition;
  const named = (tool: AgentTool): AgentTool => (tool.member ? { ...tool, member: nameOf(tool.member) } : tool);
  return {
    ...definition,
    ...(workers && { workers: workers.map(nameOf) }),
    ...(handoffs && { handoffs: handoffs.map(nameOf) }),
    ...(tools && !isRegistry(tools) && { tools: toolsIn(tools).map((tool) => named(tool as AgentTool)) }),
  };
}

/** Throws for a member that does not exist, and for a cycle. */
export function assertTeams(from: readonly string[], members: ReadonlyMap<string, readonly string[]>): void {
  const fault = linkFault(from, members);
  if (!fault) return;
  if (fault.type === "cycle") throw cycle(fault.cycle);
  const message = `Agent "${fault.neededBy}" needs an agent "${fault.name}", and there is none. The agents are: ${[...members.keys()].join(", ")}.`;
  throw new BelayError("invalid_config", message);
}

function cycle(path: readonly string[]): BelayError {
  const names = path.slice(path.indexOf(path.at(-1) ?? "")).join(" → ");
  return new BelayError(
    "invalid_config",
    `These agents form a cycle: ${names}. Remove one of those links, or rename an agent.`,
  );
}

function sameName(name: string): BelayError {
  return new BelayError(
    "invalid_config",
    `Two agents are named "${name}". Rename one of them, or define it once and use that everywhere.`,
  );
}
