import {
  type Access,
  estimateText,
  isBelayError,
  isRecord,
  type ModelSettings,
  messageOf,
  type RunError,
  type Secrets,
  secretsOf,
  synchronous,
  toTaskError,
} from "@agent/contracts";
import { type AgentPlan, type Manifest, type ModelChoice, pricedModel } from "../core/agent-plan.ts";
import { showsPending } from "../core/conversation.ts";
import type { SessionState } from "../core/state.ts";
import { outputInstructions, withSourceInstructions } from "../core/wording.ts";
import { hasArtifacts } from "../features/artifacts/artifacts.ts";
import { overridesFor } from "../features/forks/forks.ts";
import { withdrawTool } from "../features/pending-calls/withdraw.ts";
import type { RetryRun } from "../features/retries/retries.ts";
import { type ListedTool, manifestBlob, promptOf, type StoredManifest } from "../journal/manifest.ts";
import { secretInName, withoutSecrets } from "../journal/without-secrets.ts";
import { isConsolidation } from "../kinds/consolidation/consolidation.ts";

/**
 * The manifest that the current code gives a run, or the error of one of the agent's own functions. With `chosen`, the
 * models stay those.
 */
export function currentManifest(
  manifestOf: ManifestSource,
  agent: AgentPlan,
  { state, session, run }: { state: SessionState; session: string; run: RetryRun },
  chosen?: ModelChoice,
): Manifest | RunError {
  const { scope } = state;
  const { id: runId, user, data, goal, route } = run;
  let choice = chosen ?? (isConsolidation(run) && agent.summarizer ? { models: [agent.summarizer] } : agent.choice);
  const { model, instructions } = overridesFor(state, agent.name);
  try {
    if (model !== undefined && choice === agent.choice) choice = agent.choiceNamed?.(model) ?? choice;
    if (typeof choice === "function")
      choice = choice({ runId, session, scope, ...structuredClone({ user, data }), input: goal.text }, route);
  } catch (cause) {
    const message = `Agent "${agent.name}" could not choose its model: ${messageOf(cause).replace(/(?<![.?])$/, ".")}`;
    return isBelayError(cause)
      ? { code: toTaskError(cause).code, message }
      : { code: "routing_failed", message: `${message} Fix its model function, or the run's data.` };
  }
  try {
    const ownTools = { readsArtifacts: hasArtifacts(state), mayWithdraw: showsPending(state, runId) };
    return manifestOf(agent, { choice, instructions, user, data, scope, tools: run.tools, ...ownTools });
  } catch (cause) {
    const known = isBelayError(cause) ? toTaskError(cause) : undefined;
    if (known?.code === "guard_failed" || known?.code === "secret_in_name")
      return { code: known.code, message: known.message };
    const message = `The instructions of agent "${agent.name}" failed: ${messageOf(cause)}. Fix them, or the run's data.`;
    return { code: "instructions_failed", message };
  }
}

type Parts = { instructions: string; tools: readonly ListedTool[]; choice: ModelChoice };
type Latest = Parts & { manifest: Manifest; scope?: string; isShared: boolean };

/**
 * What a manifest depends on besides its agent. `mayWithdraw` and `readsArtifacts` each add one of Belay's own tools:
 * the one that withdraws a pending call, and the one that reads artifacts. `instructions` replace the agent's own.
 */
export type ManifestContext = Access & {
  choice: ModelChoice;
  instructions?: string;
  mayWithdraw: boolean;
  readsArtifacts: boolean;
};

/** Makes an agent's manifest. Throws whatever the agent's instructions throw. */
export type ManifestSource = (agent: AgentPlan, context: ManifestContext) => Manifest;

/**
 * Returns a source that reuses an agent's last manifest for as long as its instructions, tools and models stay the
 * same.
 */
export function manifestSource(version: string, secrets: Secrets): ManifestSource {
  const latestOf = new WeakMap<AgentPlan, Map<string, Latest>>();
  return (agent, { choice, instructions: given = agent.instructions, mayWithdraw, readsArtifacts, ...access }) => {
    const { user, data, scope } = access;
    const own = typeof given === "string" ? given : synchronous(given({ ...structuredClone({ user, data }), scope }));
    if (typeof own !== "string") throw new TypeError("they must return a string");
    const allowed = agent.toolsFor(access);
    const instructions = withSourceInstructions(own, allowed);
    const tools = [
      ...allowed,
      ...(mayWithdraw ? [withdrawTool] : []),
      ...(readsArtifacts ? [agent.artifactReader] : []),
    ];
    const key = `${mayWithdraw} ${readsArtifacts}`;
    const latest = latestOf.get(agent) ?? new Map<string, Latest>();
    const known = latest.get(key);
    const sameTools = known?.tools.length === tools.length && known.tools.every((tool, at) => tool === tools[at]);
    const isSame = sameTools && known.instructions === instructions && known.choice === choice;
    if (isSame && (known.isShared || known.scope === scope)) return known.manifest;
    const manifest = build(agent, { instructions, tools, choice }, version, secretsOf(secrets, scope));
    // What is redacted in it may be this scope's own credential, and ordinary text to any other scope.
    const isShared = !manifest.blob.text.includes("[redacted]");
    latestOf.set(agent, latest.set(key, { instructions, tools, choice, manifest, scope, isShared }));
    return manifest;
  };
}

function build(agent: AgentPlan, { instructions, tools, choice }: Parts, version: string, secrets: Secrets): Manifest {
  const { models, route } = choice;
  const { summarizer } = agent;
  const output = agent.output?.schema;
  const settings = settingsFor(agent.settings, tools);
  const names = { "tool name": tools.map(({ name }) => name), "agent name": agent.members };
  const fault = secretInName(secrets, names);
  if (fault) throw fault;
  const whole: StoredManifest = {
    belay: version,
    agent: agent.name,
    instructions: output ? `${instructions}\n\n${outputInstructions(output)}`.trim() : instructions,
    models: models.map(({ provider, id, contextWindow, price }) => ({ provider, id, contextWindow, price })),
    settings,
    middleware: agent.middleware.length > 0 ? agent.middleware.map(({ name }) => name ?? null) : undefined,
    context: agent.context.options,
    summarizer: summarizer && pricedModel(summarizer),
    output,
    tools: tools.map(({ name, description, inputSchema, effect, version }) => ({
      name,
      description,
      inputSchema,
      effect,
      version,
    })),
    ownTools: ownToolsAmong(tools),
  };
  const stored = withoutSecrets(whole, secrets);
  const blob = manifestBlob(stored);
  const prompt = promptOf(stored);
  const specs = prompt.tools;
  const { limits, retry } = agent;
  const config = {
    manifest: blob.hash,
    models: models.map(pricedModel),
    summarizer: summarizer && pricedModel(summarizer),
    recalls: (agent.memory?.recall ?? 0) > 0 || undefined,
    checksInput: agent.middleware.some(({ onInput }) => onInput) || undefined,
    approvalTimeoutMs: agent.approvalTimeoutMs,
    isFlow: agent.flow && (true as const),
    route,
    promptTokens: estimateText(stored.instructions) + (specs.length > 0 ? estimateText(JSON.stringify(specs)) : 0),
    limits,
    retry,
  };
  return { blob, config, agent, choice, readsArtifacts: tools.includes(agent.artifactReader), ...prompt };
}

function ownToolsAmong(tools: readonly ListedTool[]): StoredManifest["ownTools"] {
  const own = tools.filter(({ reserve }) => reserve);
  if (own.length === 0) return undefined;
  return [...new Set(own.map((tool) => tool.sourceInstructions))].map((instructions) => ({
    names: own.filter((tool) => tool.sourceInstructions === instructions).map(({ name }) => name),
    instructions,
  }));
}

/** Drops a forced choice of tool if the run may not use that tool, or has no tools at all. */
function settingsFor(settings: ModelSettings, tools: readonly ListedTool[]): ModelSettings {
  const { toolChoice } = settings;
  const isImpossible = isRecord(toolChoice)
    ? !tools.some(({ name }) => name === toolChoice.name)
    : toolChoice === "required" && tools.length === 0;
  return isImpossible ? { ...settings, toolChoice: "auto" } : settings;
}
