import type {
  Access,
  AgentCapabilities,
  ContextPolicy,
  CredentialOwner,
  Json,
  JsonSchema,
  Limits,
  Message,
  Middleware,
  Model,
  ModelSettings,
  OutputSchema,
  PreparedCall,
  PromptBuilder,
  RetryPolicy,
  RunNode,
  Tool,
  ToolSpec,
  User,
} from "@agent/contracts";
import type { PricedModel, RunConfig } from "./events.ts";

/**
 * An agent or a flow, as the interface describes it to orchestration. Its models and tools are reached only through the
 * executor.
 */
export type AgentPlan = {
  name: string;
  instructions: Instructions;
  /**
   * The models of every run, or a function that chooses them. That is given the `route` that it chose earlier for the
   * same run.
   */
  choice: ModelChoice | ((context: RouteContext, route?: Json) => ModelChoice);
  /** The model that a fork names in place of `choice`. Throws a `BelayError` if there is none of that name. */
  choiceNamed?(name: string): ModelChoice;
  /** The model for summaries and consolidation, in place of the run's own. */
  summarizer?: ModelPlan;
  output?: OutputSchema;
  /** `options` are only for the manifest: they have already gone into `policy`. */
  context: { policy: ContextPolicy; compactAtTokens?: number; maxAttachmentBytes?: number; options: Json };
  prompt?: PromptBuilder;
  /** The tool that is offered once the session has an artifact. */
  artifactReader: ToolSpec;
  /** `recall` is how many memories a run starts with, and `facts` is the schema of a consolidation's answer. */
  memory?: { recall: number; facts: JsonSchema };
  /**
   * The tools that a run may use, or all of them without `access`. Throws `guard_failed` if a permission rule throws.
   */
  toolsFor(access?: Access): readonly Tool[];
  /** Goes to the executor with each of this agent's tasks. */
  capabilities?: AgentCapabilities;
  ownTools?: OwnTools;
  /** The agent's own middleware, then the runtime's, which therefore has the last word. */
  middleware: readonly Middleware[];
  approvalTimeoutMs?: number;
  /** Makes it a flow, which has no model and no tools. The function is called afresh whenever its run continues. */
  flow?: (port: FlowPort) => Promise<Json>;
  /** The names of the agents that it is known to run or hand over to. */
  members: readonly string[];
  /** The agents that were wired with it. A run that is going on keeps to these when the runtime's are replaced. */
  team?: ReadonlyMap<string, AgentPlan>;
  settings: ModelSettings;
  limits: Limits;
  retry: RetryPolicy;
};

/** The tools of an agent that servers list for each run's own credentials. A plan's `toolsFor` is without them. */
export type OwnTools = {
  /** Whether the agent has any such server now. */
  areNeeded(): boolean;
  /** Whether a tool of this name could be among them. */
  mayList(name: string): boolean;
  /** Asks the servers, and gives the parts of the plan that change. Rejects with a `BelayError`. */
  list(owner: CredentialOwner, signal: AbortSignal): Promise<Pick<AgentPlan, "toolsFor" | "capabilities">>;
  /** The same, as if the servers had listed these. */
  assume(tools: readonly Tool[]): Pick<AgentPlan, "toolsFor" | "capabilities">;
};

export type Instructions = string | ((context: { data?: Json; scope?: string; user?: User }) => string);

/** `key` is what the executor knows the model by, and `endpoint` tells apart servers that use one name. */
export type ModelPlan = Pick<Model, "provider" | "id" | "contextWindow" | "price" | "timeoutMs"> & {
  key: string;
  endpoint?: string;
  /** Each of its replies states its charge, so a cost limit needs no price. */
  statesCost?: true;
  /** Its key differs by scope and user, so what its vendor says of one run's limits may not hold for another's. */
  hasOwnKey?: true;
};

/** What a run's model may be chosen by. `input` is the text of its last message. */
export type RouteContext = { runId: string; session: string; scope?: string; user?: User; data?: Json; input: string };

/** A model and its fallbacks. `route` is the same choice as JSON, if it can be made again from that. */
export type ModelChoice = { models: readonly ModelPlan[]; route?: Json };

/** What a run depends on besides its history. The blob is stored once, however many runs use it. */
export type Manifest = Prompt & {
  blob: { hash: string; text: string };
  config: RunConfig;
  agent: AgentPlan;
  choice: ModelChoice;
  readsArtifacts: boolean;
};

/** The parts of a model request that come from the agent and not from the history. */
export type Prompt = { system: Message[]; tools: ToolSpec[]; settings: ModelSettings; output?: JsonSchema };

/** All that a flow's function is given. The interface builds the public context on it. */
export type FlowPort = {
  /** The text of the user's last message, or the value that a parent passed. */
  input: Json;
  runId: string;
  session: string;
  scope?: string;
  user?: User;
  data?: Json;
  /** How long the run had been going, pauses excluded, when the last step that the function knows of ended. */
  elapsedMs(): number;
  /** The run so far. It reads the store, so only a step's code may call it. */
  explain(): Promise<RunNode | undefined>;
  /** Rejects with a `BelayError` if the step failed. Never settles if the run pauses or stops first. */
  step(step: Step): Promise<Json | undefined>;
};

/** One step, as a flow's function asks for it. */
export type Step = Pick<
  PreparedCall,
  "input" | "effect" | "timeoutMs" | "approval" | "approvalTimeoutMs" | "question" | "action"
> & {
  name: string;
  /** What must be the same whenever the flow comes to a step of this name. */
  signature: Json;
  /** The step's code, whose results are JSON text. */
  tool?: Tool;
  /** Set-up that the step needs before it can run. Not called for a step that has ended. */
  load?(): Promise<void>;
  /** The agents that the step brings for its child run and all below that. Set by `load`. */
  agents?: ReadonlyMap<string, AgentPlan>;
};

export function pricedModel({ provider, id, price, statesCost }: ModelPlan): PricedModel {
  return { name: `${provider}/${id}`, price, statesCost };
}
