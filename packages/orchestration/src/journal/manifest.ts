import { hash } from "node:crypto";
import {
  type Json,
  type JsonSchema,
  type ModelSettings,
  type Store,
  type Tool,
  type ToolSpec,
  textPart,
} from "@agent/contracts";
import type { Manifest, ModelPlan, Prompt } from "../core/agent-plan.ts";
import type { PricedModel } from "../core/events.ts";

/** A tool as a manifest lists it. */
export type ListedTool = ToolSpec & Partial<Pick<Tool, "effect" | "version" | "sourceInstructions" | "reserve">>;

/** What a run depends on besides its history, as it is stored. A change here is a change of the stored format. */
export type StoredManifest = {
  belay: string;
  agent: string;
  instructions: string;
  models: Pick<ModelPlan, "provider" | "id" | "contextWindow" | "price">[];
  settings: ModelSettings;
  middleware?: (string | null)[];
  context: Json;
  summarizer?: PricedModel;
  output?: JsonSchema;
  tools: Omit<ListedTool, "sourceInstructions" | "reserve">[];
  /** The tools that servers listed for the run's own credentials, with what the servers said about using them. */
  ownTools?: { names: string[]; instructions?: string }[];
};

/** The manifest's stored text, and the hash that names it. */
export function manifestBlob(stored: StoredManifest): Manifest["blob"] {
  const text = JSON.stringify(stored);
  return { hash: manifestHash(text), text };
}

export function manifestHash(text: string): string {
  return hash("sha256", text, "base64url");
}

/** The stored manifest of this name. Undefined if it is missing, or its text is no longer the one that was named. */
export async function readManifest(store: Store, name: string): Promise<StoredManifest | undefined> {
  const text = await store.blob(name);
  return text !== undefined && manifestHash(text) === name ? JSON.parse(text) : undefined;
}

/** The parts of a model request that a manifest determines. */
export function promptOf({ instructions, tools, settings, output }: StoredManifest): Prompt {
  return {
    system: instructions.trim() === "" ? [] : [{ role: "system", content: [textPart(instructions)] }],
    tools: tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
    settings,
    output,
  };
}
