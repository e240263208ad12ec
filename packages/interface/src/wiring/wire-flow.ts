import type { Json } from "@agent/contracts";
import { type AgentPlan, policies } from "@agent/orchestration";
import { makeContext } from "../flows/make-context.ts";
import { type FlowDefinition, nameOf } from "../options/agent-options.ts";
import { asJson } from "../options/as-json.ts";
import type { Declared } from "../run-schemas/declared.ts";
import { flowInput } from "../run-schemas/flow-input.ts";
import { defaultRetry, type Shared } from "./wire-agent.ts";
import { wireGuards } from "./wire-guards.ts";

/** To the driver, a flow is an agent with a function in place of its models and tools. */
export async function wireFlow(
  definition: FlowDefinition,
  shared: Shared,
  schema: Declared | undefined,
): Promise<AgentPlan> {
  const { name, body, agents = [], limits = {}, retry, approvalTimeoutMs } = definition;
  await definition.load?.(shared.sources.host);
  const own = await wireGuards(definition, shared.factory);
  return {
    name,
    async flow(port): Promise<Json> {
      const input = schema ? await flowInput(port.input, schema) : port.input;
      const output = await body(input as never, makeContext(port, definition, shared) as never);
      return asJson(output ?? null, `The output of flow "${name}"`);
    },
    members: agents.map(nameOf),
    middleware: [...own.middleware, ...shared.guards.middleware],
    limits,
    retry: { ...defaultRetry, ...retry },
    approvalTimeoutMs,
    instructions: "",
    choice: { models: [] },
    context: { policy: policies.tiered({}), options: null },
    artifactReader: shared.artifactReader,
    toolsFor: () => [],
    settings: {},
  };
}
