import { isNamedBy, isRecord, type Tool, warnOnce } from "@agent/contracts";
import { type AgentOptions, type FlowDefinition, isFlow } from "./agent-options.ts";
import type { ContextOptions } from "./context-options.ts";
import { observerHooks, type RuntimeOptions } from "./runtime-options.ts";

// Some valid options have no effect beside certain others. They get a warning and not an error, because a profile may
// rightly change the one and leave the other, and one list of middleware may be shared by agents and flows.

/** An option, and why it is not used. */
type Unused = [option: string, reason: string];

/** What is known only once the agents are wired. `providers` is undefined if any could be used. */
type Wired = {
  toolsOf(agent: string): readonly Tool[];
  /** Whether the agent has further tools, which are listed for each run's credential. */
  listsMore(agent: string): boolean;
  providers: ReadonlySet<string> | undefined;
};

/** A program may make many runtimes of the same options, and a flow's function runs whenever its run continues. */
const emitOnce = warnOnce();

/** Warns of each option that has no effect. `options` have been validated, and their profile applied. */
export function warnOfUnusedOptions(options: RuntimeOptions, { toolsOf, listsMore, providers }: Wired): void {
  warn("The runtime", unusedOfRuntime(options, providers));
  for (const one of options.agents) {
    if (isFlow(one)) warn(`Flow "${one.name}"`, unusedOfFlow(one));
    else
      warn(`Agent "${one.name}"`, [
        ...unusedOfContext(one),
        ...(listsMore(one.name) ? [] : unusedOfTools(one, toolsOf(one.name))),
      ]);
    for (const tool of toolsOf(one.name)) warnOfUnusedRecovery(`Tool "${tool.name}"`, tool);
  }
}

/** The same for the options with which a tool or a flow's step recovers from an unknown outcome. */
export function warnOfUnusedRecovery(owner: string, { effect, reconcile, settleMs }: Tool): void {
  if (reconcile && effect !== "write")
    warn(owner, [["reconcile", `a call whose effect is ${effect} is simply tried again`]]);
  if (settleMs !== undefined && !reconcile) warn(owner, [["settleMs", "it only delays a retry that reconcile allows"]]);
}

function warn(owner: string, unused: readonly Unused[]): void {
  for (const [option, reason] of unused) emitOnce(`${owner}: ${option} has no effect, because ${reason}.`);
}

function unusedOfRuntime(
  { log, logger, memory, observers = [], prices = {} }: RuntimeOptions,
  providers: Wired["providers"],
): Unused[] {
  const unused: Unused[] = [];
  if (log && logger) unused.push(["log", "logger takes its place"]);
  if (memory && !("search" in memory) && memory.minSimilarity !== undefined && !memory.embedding)
    unused.push(["memory.minSimilarity", "there is no memory.embedding"]);
  for (const [provider = ""] of Object.keys(prices).map((model) => model.split("/")))
    if (providers && !providers.has(provider))
      unused.push([`the price of a model of "${provider}"`, "there is no such provider"]);
  for (const name of observers.flatMap(hookLikeNames))
    if (!observerHooks.some((hook) => hook === name))
      unused.push([`an observer's ${name}`, `the hooks are ${observerHooks.join(", ")}`]);
  return unused;
}

function hookLikeNames(observer: object): string[] {
  const names = [...Object.keys(observer), ...Object.getOwnPropertyNames(Object.getPrototypeOf(observer) ?? {})];
  return names.filter((name) => /^on[A-Z_]/.test(name));
}

function unusedOfTools(options: AgentOptions, tools: readonly Tool[]): Unused[] {
  const unused = (["allowAfterUntrusted", "visibleTools"] as const).flatMap((option) =>
    (options[option] ?? [])
      .filter((pattern) => !tools.some(({ name }) => isNamedBy([pattern], name)))
      .map((pattern): Unused => [`"${pattern}" in ${option}`, "it names none of the agent's tools"]),
  );
  if (options.settings?.toolChoice === "required" && tools.length === 0)
    unused.push(["settings.toolChoice", "it has no tools"]);
  return unused;
}

function unusedOfContext({ context, memory }: AgentOptions): Unused[] {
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
