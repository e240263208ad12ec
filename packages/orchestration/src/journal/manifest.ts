import { hash } from "node:crypto";
import {
  type Access,
  type ContextPolicy,
  estimateText,
  isRecord,
  type Json,
  type JsonSchema,
  type Limits,
  type Message,
  type Middleware,
  type Model,
  type ModelSettings,
  type OutputSchema,
  type PromptBuilder,
  type RetryPolicy,
  type Secrets,
  type Tool,
  type ToolSpec,
  textPart,
} from "@agent/contracts";
import type { FlowFunction } from "../flows/port.ts";
import { withdrawTool } from "../machine/withdraw.ts";
import { outputInstructions } from "../machine/wording.ts";
import type { Terms } from "./events.ts";

export type Instructions = string | ((context: { data?: Json; scope?: string }) => string);

/** `key` is what the executor knows the model by, and `endpoint` tells apart servers that use one name. */
export type ModelPlan = Pick<Model, "provider" | "id" | "contextWindow" | "price" | "timeoutMs"> & {
  key: string;
  endpoint?: string;
};

/** What a run's model may be chosen by. `input` is the text of its last message. */
export type RouteContext = { runId: string; session: string; scope?: string; data?: Json; input: string };

/** A first choice and its fallbacks. `route` is the choice as JSON, where it can be had back from that. */
export type Lineup = { models: readonly ModelPlan[]; route?: Json };

/** An agent as orchestration sees it. Its models and tools are reached only through the executor. */
export type AgentPlan = {
  name: string;
  instructions: Instructions;
  /** A function is given the `route` that it returned earlier for the same run. */
  lineup: Lineup | ((context: RouteContext, route?: Json) => Lineup);
  /** For summaries and consolidation, in place of the run's model. */
  summarizer?: ModelPlan;
  output?: OutputSchema;
  /** `options` is for the record, and has already gone into `policy`. */
  context: { policy: ContextPolicy; compactAtTokens?: number; options: Json };
  prompt?: PromptBuilder;
  /** Offered once the session has an artifact. */
  artifactReader: ToolSpec;
  /** `recall` is how many memories a run starts with, and `facts` the schema of a consolidation's answer. */
  memory?: { recall: number; facts: JsonSchema };
  /** Those that a run may use, or without `access` all. Throws `guard_failed` if a permission rule does. */
  toolsFor(access?: Access): readonly Tool[];
  /** The agent's own, then the runtime's, which so has the last word. */
  middleware: readonly Middleware[];
  approvalTimeoutMs?: number;
  /** Makes it a flow, which has no model and no tools. */
  flow?: FlowFunction;
  /** The agents that it is known to run or hand over to. */
  members: readonly string[];
  /** The agents that were wired with it. A run that is going on keeps to these when the runtime's are replaced. */
  team?: ReadonlyMap<string, AgentPlan>;
  settings: ModelSettings;
  limits: Limits;
  retry: RetryPolicy;
};

type Listed = ToolSpec & Partial<Pick<Tool, "effect" | "version">>;

type Parts = { instructions: string; tools: readonly Listed[]; lineup: Lineup };

/** What a run depends on besides its history. The blob is stored once, however many runs use it. */
export type Manifest = {
  blob: { hash: string; text: string };
  terms: Terms;
  agent: AgentPlan;
  lineup: Lineup;
  readsArtifacts: boolean;
  output?: JsonSchema;
  system: Message[];
  tools: ToolSpec[];
  settings: ModelSettings;
};

/** A manifest's blob. A change here is a change of the stored format. */
export type StoredManifest = {
  belay: string;
  agent: string;
  instructions: string;
  models: Pick<ModelPlan, "provider" | "id" | "contextWindow" | "price">[];
  settings: ModelSettings;
  middleware?: (string | null)[];
  context: Json;
  summarizer?: Terms["summarizer"];
  output?: JsonSchema;
  tools: Listed[];
};

/** `mayWithdraw`: the model has been told of a pending call, and so is offered the tool that withdraws one. */
export type ManifestContext = Access & {
  lineup: Lineup;
  mayWithdraw?: boolean;
  readsArtifacts?: boolean;
};

/** Returns a function that gives an agent's manifest today. It throws whatever the agent's instructions throw. */
export function manifestSource(
  version: string,
  secrets: Secrets,
): (agent: AgentPlan, context: ManifestContext) => Manifest {
  const latestOf = new WeakMap<AgentPlan, Map<string, Parts & { manifest: Manifest }>>();
  return (agent, { lineup, mayWithdraw = false, readsArtifacts = false, ...access }) => {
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
    if (sameTools && known.instructions === instructions && known.lineup === lineup) return known.manifest;
    const manifest = build(agent, { instructions, tools, lineup }, version, secrets);
    latestOf.set(agent, latest.set(key, { instructions, tools, lineup, manifest }));
    return manifest;
  };
}

function build(agent: AgentPlan, { instructions, tools, lineup }: Parts, version: string, secrets: Secrets): Manifest {
  const { models, route } = lineup;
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
    summarizer: summarizer && named(summarizer),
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
  const terms = {
    manifest: blob.hash,
    models: models.map(named),
    summarizer: summarizer && named(summarizer),
    recalls: (agent.memory?.recall ?? 0) > 0 || undefined,
    checksInput: agent.middleware.some(({ onInput }) => onInput) || undefined,
    approvalTimeoutMs: agent.approvalTimeoutMs,
    isFlow: agent.flow && (true as const),
    route,
    promptTokens: estimateText(stored.instructions) + (specs.length > 0 ? estimateText(JSON.stringify(specs)) : 0),
    limits,
    retry,
  };
  return { blob, terms, agent, lineup, readsArtifacts: tools.includes(agent.artifactReader), ...prompt };
}

export function manifestBlob(stored: StoredManifest): Manifest["blob"] {
  const text = JSON.stringify(stored);
  return { hash: hash("sha256", text, "base64url"), text };
}

export function promptOf({
  instructions,
  tools,
  settings,
  output,
}: StoredManifest): Pick<Manifest, "system" | "tools" | "settings" | "output"> {
  return {
    system: instructions.trim() === "" ? [] : [{ role: "system", content: [textPart(instructions)] }],
    tools: tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
    settings,
    output,
  };
}

/** A run cannot be made to call a tool that it may not use. */
function settingsFor(settings: ModelSettings, tools: readonly Listed[]): ModelSettings {
  const { toolChoice } = settings;
  const isImpossible = isRecord(toolChoice)
    ? !tools.some(({ name }) => name === toolChoice.name)
    : toolChoice === "required" && tools.length === 0;
  return isImpossible ? { ...settings, toolChoice: "auto" } : settings;
}

export function named({ provider, id, price }: ModelPlan): Terms["models"][number] {
  return { name: `${provider}/${id}`, price };
}
