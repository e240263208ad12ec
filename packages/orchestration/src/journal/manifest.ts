import { hash } from "node:crypto";
import {
  type Json,
  type Limits,
  type Message,
  type Model,
  type ModelSettings,
  type RetryPolicy,
  type Secrets,
  type Tool,
  type ToolRegistry,
  type ToolSpec,
  textPart,
} from "@agent/contracts";
import { withdrawTool } from "../machine/withdraw.ts";
import type { Terms } from "./events.ts";

export type Instructions = string | ((context: { data?: Json; scope?: string }) => string);

/** An agent as orchestration sees it. Its model and tools are reached only through the executor. */
export type AgentPlan = {
  name: string;
  instructions: Instructions;
  model: Pick<Model, "provider" | "id" | "contextWindow" | "price" | "timeoutMs">;
  tools: Pick<ToolRegistry, "list">;
  settings: ModelSettings;
  limits: Limits;
  retry: RetryPolicy;
};

type Listed = ToolSpec & Partial<Pick<Tool, "effect" | "version">>;

/** What a run depends on besides its history. The blob is stored once, however many runs use it. */
export type Manifest = {
  blob: { hash: string; text: string };
  terms: Terms;
  provider: string;
  system: Message[];
  tools: ToolSpec[];
  settings: ModelSettings;
};

/** `mayWithdraw`: the model has been told of a pending call, and so is offered the tool that withdraws one. */
export type ManifestContext = { data?: Json; scope?: string; mayWithdraw?: boolean };

/** Returns a function that gives an agent's manifest today. It throws whatever the agent's instructions throw. */
export function manifestSource(
  version: string,
  secrets: Secrets,
): (agent: AgentPlan, context: ManifestContext) => Manifest {
  const latest = new Map<string, { instructions: string; tools: readonly Listed[]; manifest: Manifest }>();
  return (agent, { data, scope, mayWithdraw = false }) => {
    const instructions =
      typeof agent.instructions === "string"
        ? agent.instructions
        : agent.instructions({ data: structuredClone(data), scope });
    if (typeof instructions !== "string") throw new TypeError("they must return a string, and cannot be async");
    const tools = [...agent.tools.list(), ...(mayWithdraw ? [withdrawTool] : [])];
    const key = `${mayWithdraw} ${agent.name}`;
    const known = latest.get(key);
    const sameTools = known?.tools.length === tools.length && known.tools.every((tool, at) => tool === tools[at]);
    if (sameTools && known.instructions === instructions) return known.manifest;
    const manifest = build(agent, instructions, tools, version, secrets);
    latest.set(key, { instructions, tools, manifest });
    return manifest;
  };
}

function build(agent: AgentPlan, instructions: string, tools: Listed[], version: string, secrets: Secrets): Manifest {
  const { provider, id, contextWindow, price, timeoutMs = 600_000 } = agent.model;
  const stored = secrets.scrub({
    belay: version,
    agent: agent.name,
    instructions,
    model: { provider, id, contextWindow, price },
    settings: agent.settings,
    tools: tools.map(({ name, description, inputSchema, effect, version }) => ({
      name,
      description,
      inputSchema,
      effect,
      version,
    })),
  });
  const text = JSON.stringify(stored);
  const blob = { hash: hash("sha256", text, "base64url"), text };
  const { limits, retry, settings } = agent;
  return {
    blob,
    terms: { manifest: blob.hash, model: `${provider}/${id}`, modelTimeoutMs: timeoutMs, limits, retry },
    provider,
    system: instructions.trim() === "" ? [] : [{ role: "system", content: [textPart(stored.instructions)] }],
    tools: stored.tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
    settings,
  };
}
