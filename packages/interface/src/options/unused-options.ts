import { isRecord, type Tool } from "@agent/contracts";
import { type AgentOptions, type FlowDefinition, isFlow } from "./agent-options.ts";
import type { ContextOptions } from "./context-options.ts";
import { observerHooks, type RuntimeOptions } from "./runtime-options.ts";

// Some valid options have no effect beside certain others. They get a warning and not an error, because a profile may
// rightly change the one and leave the other, and one list of middleware may be shared by agents and flows.

/** An option, and why it is not used. */
type Unused = [option: string, reason: string];

/** One warning for each option that has no effect. `options` have been validated, and their profile applied. */
export function unusedOptionWarnings(options: RuntimeOptions, tools: readonly Tool[]): string[] {
  return [
    ...new Set(tools.flatMap((tool) => unusedRecoveryWarnings(`Tool "${tool.name}"`, tool))),
    ...warnings("The runtime", unusedOfRuntime(options)),
    ...options.agents.flatMap((one) =>
      isFlow(one)
        ? warnings(`Flow "${one.name}"`, unusedOfFlow(one))
        : warnings(`Agent "${one.name}"`, unusedOfAgent(one)),
    ),
  ];
}

/** The same for the options with which a tool or a flow's step recovers from an unknown outcome. */
export function unusedRecoveryWarnings(
  owner: string,
  { effect, reconcile, settleMs }: Pick<Tool, "effect" | "reconcile" | "settleMs">,
): string[] {
  const unused: Unused[] = [];
  if (reconcile && effect !== "write")
    unused.push(["reconcile", `a call whose effect is ${effect} is simply tried again`]);
  if (settleMs !== undefined && !reconcile) unused.push(["settleMs", "it only delays a retry that reconcile allows"]);
  return warnings(owner, unused);
}

function warnings(owner: string, unused: readonly Unused[]): string[] {
  return unused.map(([option, reason]) => `${owner}: ${option} has no effect, because ${reason}.`);
}

function unusedOfRuntime({ log, logger, memory, observers = [] }: RuntimeOptions): Unused[] {
  const unused: Unused[] = [];
  if (log && logger) unused.push(["log", "logger takes its place"]);
  if (memory && !("search" in memory) && memory.minSimilarity !== undefined && !memory.embedding)
    unused.push(["memory.minSimilarity", "there is no memory.embedding"]);
  for (const name of observers.flatMap(hookLikeNames))
    if (!observerHooks.some((hook) => hook === name))
      unused.push([`an observer's ${name}`, `the hooks are ${observerHooks.join(", ")}`]);
  return unused;
}

function hookLikeNames(observer: object): string[] {
  const names = [...Object.keys(observer), ...Object.getOwnPropertyNames(Object.getPrototypeOf(observer) ?? {})];
  return names.filter((name) => /^on[A-Z_]/.test(name));
}

function unusedOfAgent({ context, memory }: AgentOptions): Unused[] {
  if (!isRecord(context)) return [];
  const { policy = "tiered", keepRecent, summarize, model }: ContextOptions = context;
  const isOwn = typeof policy !== "string";
  const reason = isOwn ? "the policy is your own" : `the policy is ${policy}`;
  const unused: Unused[] = [];
  if (summarize && policy !== "tiered") unused.push(["context.summarize", reason]);
  if (keepRecent !== undefined && (isOwn || policy === "everything")) unused.push(["context.keepRecent", reason]);
  if (model && !memory && !isOwn && (policy !== "tiered" || summarize === "rules"))
    unused.push(["context.model", "no model writes its summaries, and it has no memory"]);
  return unused;
}

function unusedOfFlow({ limits = {}, middleware = [] }: FlowDefinition): Unused[] {
  const advice = "Give it to the agents that it runs";
  const unused: Unused[] = [];
  for (const name of ["corrections", "repeats"] as const)
    if (limits[name] !== undefined) unused.push([`limits.${name}`, `a flow has no model. ${advice}`]);
  for (const [at, { onInput, onOutput }] of middleware.entries())
    if (!onInput && !onOutput) unused.push([`middleware[${at}]`, `a flow calls only onInput and onOutput. ${advice}`]);
  return unused;
}
