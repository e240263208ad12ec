import { type Action, BelayError, type JsonSchema, type Tool, ToolError } from "@agent/contracts";
import { check, noOptions, positive } from "@agent/contracts/options";
import * as z from "zod";
import { inputSchemaOf, type Schema } from "../schemas/input-schema.ts";
import { type ToolOptions, tool, toToolName } from "../tool.ts";

// These tools only describe an action, which orchestration then carries out. They count as reads: each call that a
// child agent makes has its own effect and its own approval, and the board is part of the journal.

/** `input` is the schema that a flow declares for its input. */
type AgentSummary = { name: string; description?: string; input?: Schema<unknown> };

const sharedOptions = [
  "name",
  "description",
  "needsApproval",
  "approvalTimeoutMs",
  "untrusted",
  "visible",
  "version",
  "key",
] as const;

/** How an agent appears when another agent uses it as a tool. */
export type AsToolOptions<Input = { task: string }> = Partial<
  Pick<ToolOptions<Input>, (typeof sharedOptions)[number]>
> & {
  /** The schema of the arguments. An agent reads them as JSON, and a flow gets them as a value. Default: a flow's own `input` if that is an object, or else `{ task }`. */
  input?: ToolOptions<Input>["input"];
  /** How long the agent may work on one call, pauses excluded. Its own limits hold too. Default: no limit. */
  timeoutMs?: number;
};

/** Checks which options are given. `tool()` checks their values. */
const asToolSchema = z.strictObject({
  ...Object.fromEntries([...sharedOptions, "input"].map((name) => [name, z.unknown().optional()])),
  timeoutMs: positive.optional(),
});

/** These options of a tool are about a call's effect. A task has none of its own: each call that the agent makes has one. */
const effectOptions = ["effect", "reconcile", "settleMs", "allowAfterUntrusted"];

function actionTool<Input>(action: Action, options: Omit<ToolOptions<Input>, "execute">): Tool {
  const execute = (): never => {
    throw new ToolError("Only a run can call this.");
  };
  return { ...tool<Input>({ ...options, effect: "read", execute }), action };
}

const about = ({ description }: AgentSummary): string =>
  description ? ` ${description.trim().replace(/(?<![.?!。])$/, ".")}` : "";

const taskSchema = z.object({
  task: z.string().trim().min(1).describe("All that it needs. It sees nothing of this conversation."),
});

/**
 * The arguments of a flow whose input is an object. They are given as JSON Schema, which changes no value, since the
 * flow parses its input itself.
 */
function argumentsOf({ input }: AgentSummary): JsonSchema | undefined {
  const schema = input && inputSchemaOf(input).inputSchema;
  return schema?.type === "object" ? schema : undefined;
}

/** The tool that gives a task to another agent, and returns its answer. */
export function delegateTool<Input>(agent: AgentSummary, options: AsToolOptions<Input> = {}): Tool {
  const subject = `asTool of "${agent.name}"`;
  const misplaced = effectOptions.find((name) => Object(options)[name] !== undefined);
  if (misplaced)
    throw new BelayError(
      "invalid_config",
      `${subject}: it has no option "${misplaced}". Set that on the tools that the agent calls.`,
    );
  const { timeoutMs } = check(asToolSchema, options, subject);
  const input = options.input ?? argumentsOf(agent);
  const action: Action = {
    type: "delegate",
    agent: agent.name,
    ...(input && { asData: true }),
    ...(timeoutMs && { timeoutMs }),
  };
  return actionTool<Input>(action, {
    ...options,
    name: options.name ?? toToolName(agent.name),
    description: options.description ?? `Give a task to the agent "${agent.name}", and get its answer.${about(agent)}`,
    input: input ?? (taskSchema as ToolOptions<Input>["input"]),
    // The child run is what is timed. A tool's own timeout would only bound the check of its arguments.
    timeoutMs: undefined,
    // The version names the agent, so that an approval does not cover another agent behind the same tool name.
    version: options.version === undefined ? agent.name : `${agent.name}\n${options.version}`,
  });
}

/** The tool that hands the conversation over to another agent. */
export function handoffTool(agent: AgentSummary): Tool {
  const action: Action = { type: "handoff", agent: agent.name };
  return actionTool(action, {
    name: toToolName(`transfer_to_${agent.name}`),
    description: `Hand the conversation to the agent "${agent.name}", which then answers in your place.${about(agent)} Do not use it for what you can do yourself.`,
  });
}

const onBoard = (verb: "write" | "read" | "list"): Action => ({ type: "board", verb });
const key = z.string().trim().min(1).max(200);

/**
 * The tools `board_write`, `board_read` and `board_list`. The agents of one run share texts on the board, and so need
 * not copy long results into their messages.
 *
 * @example
 * ```ts
 * import { agent, builtins } from "belay-agent";
 *
 * const researcher = agent({
 *   name: "researcher",
 *   model: "auto",
 *   tools: [builtins.board()],
 * });
 * ```
 */
export function boardTools(options: Record<string, never> = {}): Tool[] {
  check(noOptions, options, "builtins.board");
  return [
    actionTool(onBoard("write"), {
      name: "board_write",
      description:
        "Put a text on the board that all agents of this run share. Use it for long results, and pass on only the key. Not for what must outlast the run. To change an entry, read it first and give its version.",
      input: z.object({
        key,
        value: z.string(),
        version: z.int().min(0).optional().describe("The version that you read. Leave it out for a new key."),
      }),
    }),
    actionTool(onBoard("read"), {
      name: "board_read",
      description: "Read one entry of the shared board, with its version. Use it when you are given a key.",
      input: z.object({ key }),
    }),
    actionTool(onBoard("list"), {
      name: "board_list",
      description: "List the keys on the shared board, each with its version, author and size, but not its text.",
    }),
  ];
}
