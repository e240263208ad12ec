import { type AsToolOptions, delegateTool } from "@agent/capability-tools";
import { BelayError, type Json, type Outcome, type RunOptions, type Tool } from "@agent/contracts";
import { check } from "@agent/contracts/options";
import { type AgentOptions, agentSchema, type Definition } from "./options/agent-options.ts";
import type { AgentTool } from "./options/members.ts";
import type { Input } from "./options/run-input.ts";
import type { AcceptedBy, OptionsWith, ParsedBy, WithData } from "./run-schemas/types.ts";
import { createRuntime, type Runtime } from "./runtime.ts";

/** What `agent` returns: its checked options, with `run` and `asTool`. */
export type Agent<Output = string, Data = Json> = Readonly<AgentOptions<Output>> & Runnable<Output, Data>;

type QuickRunOptions<Data> = OptionsWith<Data> & {
  /** Cancels the run when it aborts. */
  signal?: AbortSignal;
};

/** The methods that agents, flows and patterns all have. `Data` and `Value` are what their schemas accept. */
export type Runnable<Output, Data = Json, Value = never> = {
  /** Makes a tool that takes `{ task }` or your `input`, runs this as a child of the caller's run, and returns its output. */
  asTool<Input = { task: string }>(options?: AsToolOptions<Input>): Tool;
  /**
   * Runs in memory, and rejects unless the run is done. The agent remembers each `session` that is named, for as long
   * as the process lives. To survive a crash, use `createRuntime` with a store.
   */
  run(input: Input | Value, options?: QuickRunOptions<Data>): Promise<Extract<Outcome<Output>, { status: "done" }>>;
};

/** The type of an agent's output: text without a schema, a zod schema's own type, or any JSON for a JSON Schema. */
export type OutputOf<Given> = ParsedBy<Given, string>;

/** An option, with the `data` in the argument of its function typed by the schema. */
type Typed<Option, Data> = Option extends (context: infer Context) => infer Result
  ? (context: WithData<Context, Data>) => Result
  : Option;

type TakesData = "instructions" | "model" | "prompt";

/** An agent's options as they are written, with the types that its schemas give. */
export type GivenOptions<Output, Data> = Omit<AgentOptions, "output" | "data" | TakesData> & {
  [Name in keyof Pick<AgentOptions, TakesData>]: Typed<AgentOptions[Name], Data>;
} & {
  /** A zod schema or a JSON Schema for the final answer, which is then a value and not text. */
  output?: Output;
  /** A zod schema or a JSON Schema that a run's `data` must fit, or the run does not start. Default: any JSON. */
  data?: Data;
};

/**
 * Defines an agent. This only checks the options, and throws `invalid_config` if they are wrong. Call the agent's
 * `run` for a run in memory, or give it to `createRuntime` for runs that are stored.
 *
 * @example
 * ```ts
 * import { agent, z } from "belay-agent";
 *
 * const triage = agent({
 *   name: "triage",
 *   model: "auto",
 *   instructions: "Say how urgent the message is.",
 *   output: z.object({ urgency: z.enum(["low", "high"]) }),
 * });
 * const { output } = await triage.run("The site is down!");
 * ```
 */
export function agent<Given extends AgentOptions["output"] = undefined, Data extends AgentOptions["data"] = undefined>(
  given: GivenOptions<Given, Data>,
): Agent<OutputOf<Given>, AcceptedBy<Data, Json>> {
  const subject = typeof given?.name === "string" ? `Agent "${given.name}"` : "agent";
  const options = check(agentSchema, given, subject) as AgentOptions<OutputOf<Given>>;
  return { ...options, ...runnable(options) };
}

/** Makes `run` and `asTool` for a definition. All of its runs share one runtime in memory, made on first use. */
export function runnable<Output, Data = Json, Value = never>(options: Definition): Runnable<Output, Data, Value> {
  let shared: Promise<Runtime> | undefined;

  return {
    asTool: (own): AgentTool => ({ ...delegateTool(options, own), member: options }),
    async run(input, { signal, ...runOptions } = {}) {
      signal?.throwIfAborted();
      shared ??= createRuntime({ agents: [options], sweepMs: false }).catch((error) => {
        shared = undefined;
        throw error;
      });
      const runtime = await shared;
      const run = await runtime.start<Output>(options.name, input as Input, runOptions as RunOptions);
      // Cancelling fails only if the run is gone, and then there is nothing left to do.
      const cancel = (): void => void runtime.cancel(run.id).catch(() => {});
      if (signal?.aborted) cancel();
      signal?.addEventListener("abort", cancel);
      try {
        const outcome = await run.outcome();
        if (outcome.status === "done") return outcome;
        throw notDone(outcome);
      } finally {
        signal?.removeEventListener("abort", cancel);
        // The caller named neither the session nor the run, so cannot come back to them. Keeping them would leak memory.
        if (runOptions.session === undefined && runOptions.runId === undefined)
          await runtime.deleteSession(run.session);
      }
    },
  };
}

function notDone(outcome: Exclude<Outcome, { status: "done" }>): BelayError {
  const about = { cause: outcome, runId: outcome.runId, session: outcome.session };
  switch (outcome.status) {
    case "failed":
      return new BelayError(outcome.error.code, outcome.error.message, about);
    case "cancelled":
      return new BelayError("cancelled", "The run was cancelled.", about);
    case "paused": {
      const [first] = outcome.interrupts;
      const message = first
        ? `The run needs a person, and only a run from createRuntime can be answered. ${first.message}`
        : `The run sleeps until ${outcome.wakesAt}. Start it from createRuntime, which can wake it.`;
      return new BelayError("paused", message, about);
    }
  }
}
