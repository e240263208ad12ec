import type { Host, Json } from "@agent/contracts";
import { callback, check, subjectOf } from "@agent/contracts/options";
import type { PatternContext } from "@agent/orchestration/patterns";
import * as z from "zod";
import { type Runnable, runnable } from "./agent.ts";
import type { FlowContext } from "./flows/flow-context.ts";
import type { Stored } from "./flows/stored.ts";
import { type FlowDefinition, type Member, memberSchema } from "./options/agent-options.ts";
import { flowBasics } from "./options/definition-schema.ts";
import type { AcceptedBy, Known, ParsedBy, WithData } from "./run-schemas/types.ts";

/** What `flow` and the patterns return. A flow can be used wherever an agent can. */
export type Flow<Output = string, Data = Json, Value = never> = Readonly<FlowDefinition<Output>> &
  Runnable<Output, Data, Value>;

/** The options that every flow and pattern takes. */
export type FlowBasics = Omit<FlowDefinition, "output" | "body" | "agents" | "load">;

export type FlowOptions<Input, Output, InputSchema = undefined, DataSchema = undefined> = Omit<
  FlowBasics,
  "input" | "data"
> & {
  /** A zod schema or a JSON Schema that the input must fit. The input may then be a value. Default: text. */
  input?: InputSchema;
  /** A zod schema or a JSON Schema that a run's `data` must fit, or the run does not start. Default: any JSON. */
  data?: DataSchema;
  /**
   * The flow's code. It is called again from the top whenever the run continues, so everything that it does to the
   * world, or learns from it, must be in a step.
   */
  run(input: ParsedBy<Known<InputSchema>, Input>, context: WithData<FlowContext, DataSchema>): Output | Promise<Output>;
  /**
   * The agents that the flow runs. Those that are listed here are checked when the runtime starts, and profiles can
   * change them.
   */
  agents?: readonly Member[];
};

/**
 * Defines a flow: plain async code whose steps are journalled. After a crash or a pause, finished steps return their
 * stored values and do not run again.
 *
 * @example
 * ```ts
 * import { agent, flow } from "belay-agent";
 *
 * declare function send(text: string): Promise<string>;
 * const writer = agent({ name: "writer", model: "auto" });
 * const announce = flow({
 *   name: "announce",
 *   agents: [writer],
 *   async run(topic: string, ctx) {
 *     const text = await ctx.run("draft", writer, topic);
 *     return ctx.step("send", () => send(text), { input: text, needsApproval: true });
 *   },
 * });
 * ```
 */
export function flow<
  Input = string,
  Output = string,
  InputSchema extends FlowBasics["input"] = undefined,
  DataSchema extends FlowBasics["data"] = undefined,
>(
  options: FlowOptions<Input, Output, InputSchema, DataSchema>,
): Flow<Stored<Output>, AcceptedBy<DataSchema, Json>, AcceptedBy<InputSchema, never>> {
  const schema = z.strictObject({
    ...flowBasics,
    run: callback<FlowDefinition["body"]>(),
    agents: z.array(memberSchema).optional(),
  });
  const { run, ...rest } = check(schema, options, subjectOf("flow", options));
  const body = run.bind(options);
  return { ...rest, body, ...runnable({ ...rest, body }) };
}

/** Makes a flow whose function gets the context's internal methods too. The caller has checked the options. */
export function patternFlow<Output>(
  options: FlowBasics & { agents: readonly Member[]; load?(host: Host): Promise<void> },
  body: (context: PatternContext & Pick<FlowContext, "runId" | "data">) => Promise<unknown>,
): Flow<Output> {
  const definition = { ...options, body: (_: never, context: never) => body(context) };
  return { ...definition, ...runnable(definition) };
}
