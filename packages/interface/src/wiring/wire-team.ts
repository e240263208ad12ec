import { providerNames } from "@agent/capability-llm";
import { BelayError, type Credentials, type Executor } from "@agent/contracts";
import { unknownNameWarnings } from "../guards/guarded-names.ts";
import type { RuntimeOptions } from "../options/runtime-options.ts";
import { warnOfUnusedOptions } from "../options/unused-options.ts";
import { standardExecutor } from "./standard-executor.ts";
import { Team } from "./team.ts";
import type { Shared, WiredAgent } from "./wire-agent.ts";
import { assertDenials, wireGuards } from "./wire-guards.ts";

/** All of a config's agents, under its guards. */
export async function wireTeam(
  options: RuntimeOptions,
  shared: Omit<Shared, "describe" | "bring" | "assertSuits" | "guards">,
): Promise<Team> {
  const guards = await wireGuards(options, shared.factory);
  const team = new Team({ ...shared, guards });
  await team.add(options.agents);
  const agents = [...team.agents.values()];
  const providers = providersOf(options, agents);
  assertProviders(options, providers);
  const tools = agents.flatMap((agent) => agent.tools.list());
  const mayList = (name: string): boolean => agents.some((agent) => agent.tools.mayList(name));
  if (agents.length > 0) assertDenials("the runtime", guards.permissions, tools, mayList);
  const middleware = agents.flatMap((agent) => agent.middleware);
  const unknownNames = unknownNameWarnings(
    middleware,
    tools,
    team.plans.size > agents.length || agents.some((agent) => agent.tools.differByOwner),
  );
  for (const warning of unknownNames) process.emitWarning(warning);
  warnOfUnusedOptions(options, {
    toolsOf: (name) => team.agents.get(name)?.tools.list() ?? [],
    providers,
    listsMore: (name) => team.agents.get(name)?.tools.differByOwner ?? false,
  });
  return team;
}

export function wireExecutor({ executor }: RuntimeOptions, team: () => Team, credentials?: Credentials): Executor {
  const standard = standardExecutor((name) => team().agents.get(name)?.capabilities, credentials);
  return typeof executor === "function" ? executor(standard) : (executor ?? standard);
}

/** The providers that the agents could use. Undefined if a function chooses a model, since it could choose any. */
function providersOf(options: RuntimeOptions, agents: readonly WiredAgent[]): Set<string> | undefined {
  const known = new Set([...providerNames, ...Object.keys(options.providers ?? {})]);
  for (const { choice, summarizer } of agents) {
    if (summarizer) known.add(summarizer.provider);
    if (typeof choice === "function") return undefined;
    for (const { provider } of choice.models) known.add(provider);
  }
  return known;
}

/** A misspelt name would leave the real provider at the default limit. */
function assertProviders(options: RuntimeOptions, known: ReadonlySet<string> | undefined): void {
  if (!known) return;
  const stray = Object.keys(options.concurrency?.providers ?? {}).find((name) => !known.has(name));
  if (stray === undefined) return;
  throw new BelayError(
    "invalid_config",
    `concurrency.providers names "${stray}". Use one of: ${[...known].join(", ")}.`,
  );
}
