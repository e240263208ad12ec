import type { Host } from "@agent/contracts";
import { callback, check, identifier, subjectOf } from "@agent/contracts/options";
import type { PatternContext } from "@agent/orchestration/patterns";
import * as z from "zod";
import { type Runnable, runnable } from "./agent.ts";
import type { FlowContext } from "./flows/flow-context.ts";
import type { Stored } from "./flows/stored.ts";
import { agentTuning, type FlowDefinition, type Member, memberSchema } from "./options/agent-options.ts";
import { guardOptions } from "./options/guard-options.ts";

/** It can stand wherever an agent can. */
export type Flow<Output = string> = Readonly<FlowDefinition<Output>> & Runnable<Output>;

/** What every flow and pattern takes. Its limits cover all of its children. */
export type FlowBasics = Pick<
  FlowDefinition,
  "name" | "description" | "middleware" | "limits" | "retry" | "approvalTimeoutMs"
>;

export const flowBasics = {
  name: identifier,
  description: z.string().optional(),
  middleware: guardOptions.middleware,
  limits: agentTuning.limits,
  retry: agentTuning.retry,
  approvalTimeoutMs: agentTuning.approvalTimeoutMs,
};

export type FlowOptions<Input, Output> = FlowBasics & {
  /** Called afresh whenever the run continues, so all that it does to the world, or learns from it, must be in steps. */
  run(input: Input, context: FlowContext): Output | Promise<Output>;
  /** The agents that it runs. Listing them has them checked at start, and lets profiles reach them. */
  agents?: readonly Member[];
};

/** Defines a flow: plain async code whose steps are journalled. */
export function flow<Input = string, Output = string>(options: FlowOptions<Input, Output>): Flow<Stored<Output>> {
  const schema = z.strictObject({
    ...flowBasics,
    run: callback<FlowDefinition["body"]>(),
    agents: z.array(memberSchema).optional(),
  });
  const { run: body, ...rest } = check(schema, options, subjectOf("flow", options));
  return { ...rest, body, ...runnable({ ...rest, body }) };
}

/** For a pattern, whose options have been checked. */
export function patternFlow<Output>(
  options: FlowBasics & { agents: readonly Member[]; load?(host: Host): Promise<void> },
  body: (context: PatternContext & Pick<FlowContext, "runId" | "data">) => Promise<unknown>,
): Flow<Output> {
  const definition = { ...options, body: (_: never, context: never) => body(context) };
  return { ...definition, ...runnable(definition) };
}
