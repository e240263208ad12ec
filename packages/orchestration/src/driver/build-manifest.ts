import { type Access, estimateText, isRecord, type ModelSettings, type Secrets } from "@agent/contracts";
import { type AgentPlan, type Manifest, type ModelChoice, pricedModel } from "../core/agent-plan.ts";
import { outputInstructions } from "../core/wording.ts";
import { withdrawTool } from "../features/pending-calls/withdraw.ts";
import { type Listed, manifestBlob, promptOf, type StoredManifest } from "../journal/manifest.ts";

type Parts = { instructions: string; tools: readonly Listed[]; choice: ModelChoice };

/** `mayWithdraw`: the model has been told of a pending call, and so is offered the tool that withdraws one. */
export type ManifestContext = Access & {
  choice: ModelChoice;
  mayWithdraw?: boolean;
  readsArtifacts?: boolean;
};

/** Returns a function that makes an agent's manifest, and reuses the last one while nothing has changed. It throws whatever the agent's instructions throw. */
export function manifestSource(
  version: string,
  secrets: Secrets,
): (agent: AgentPlan, context: ManifestContext) => Manifest {
  const latestOf = new WeakMap<AgentPlan, Map<string, Parts & { manifest: Manifest }>>();
  return (agent, { choice, mayWithdraw = false, readsArtifacts = false, ...access }) => {
    const { data, scope } = access;
    const instructions =
      typeof agent.instructions === "string"
        ? agent.instructions
        : agent.instructions({ data: structuredClone(data), scope });
    if (typeof instructions !== "string") throw new TypeError("they must return a string, and cannot be async");
    const tools = [
      ...agent.toolsFor(access),
      ...(mayWithdraw ? [withdrawTool] : []),
      ...(readsArtifacts ? [agent.artifactReader] : []),
    ];
    const key = `${mayWithdraw} ${readsArtifacts}`;
    const latest = latestOf.get(agent) ?? new Map<string, Parts & { manifest: Manifest }>();
    const known = latest.get(key);
    const sameTools = known?.tools.length === tools.length && known.tools.every((tool, at) => tool === tools[at]);
    if (sameTools && known.instructions === instructions && known.choice === choice) return known.manifest;
    const manifest = build(agent, { instructions, tools, choice }, version, secrets);
    latestOf.set(agent, latest.set(key, { instructions, tools, choice, manifest }));
    return manifest;
  };
}

function build(agent: AgentPlan, { instructions, tools, choice }: Parts, version: string, secrets: Secrets): Manifest {
  const { models, route } = choice;
  const { summarizer } = agent;
  const output = agent.output?.schema;
  const settings = settingsFor(agent.settings, tools);
  const stored = secrets.scrub<StoredManifest>({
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
  });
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

/** A run cannot be made to call a tool that it may not use. */
function settingsFor(settings: ModelSettings, tools: readonly Listed[]): ModelSettings {
  const { toolChoice } = settings;
  const isImpossible = isRecord(toolChoice)
    ? !tools.some(({ name }) => name === toolChoice.name)
    : toolChoice === "required" && tools.length === 0;
  return isImpossible ? { ...settings, toolChoice: "auto" } : settings;
}
