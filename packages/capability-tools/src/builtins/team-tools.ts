import { type Action, type Tool, ToolError } from "@agent/contracts";
import * as z from "zod";
import { type ToolOptions, tool, toToolName } from "../tool.ts";

// Tools that only describe their work, which the driver does. They count as reads: what a child changes has its own
// effect and its own approval, and the board is part of the journal.

type Member = { name: string; description?: string };

export type AsToolOptions = Partial<Pick<ToolOptions<{ task: string }>, "name" | "description" | "needsApproval">>;

function descriptor<Input>(action: Action, options: Omit<ToolOptions<Input>, "execute">): Tool {
  const execute = (): never => {
    throw new ToolError("Only a run can call this.");
  };
  return { ...tool<Input>({ ...options, effect: "read", execute }), action };
}

const about = ({ description }: Member): string =>
  description ? ` ${description.trim().replace(/(?<![.?!。])$/, ".")}` : "";

export function delegateTool(agent: Member, options: AsToolOptions = {}): Tool {
  return descriptor(
    { type: "delegate", agent: agent.name },
    {
      ...options,
      name: options.name ?? toToolName(agent.name),
      description:
        options.description ?? `Give a task to the agent "${agent.name}", and get its answer.${about(agent)}`,
      input: z.object({
        task: z.string().trim().min(1).describe("All that it needs. It sees nothing of this conversation."),
      }),
      // So that an approval does not cover another agent under the same tool's name.
      version: agent.name,
    },
  );
}

export function handoffTool(agent: Member): Tool {
  return descriptor(
    { type: "handoff", agent: agent.name },
    {
      name: toToolName(`transfer_to_${agent.name}`),
      description: `Hand the conversation to the agent "${agent.name}", which then answers in your place.${about(agent)} Do not use it for what you can do yourself.`,
    },
  );
}

const key = z.string().trim().min(1).max(200);

export function boardTools(): Tool[] {
  return [
    descriptor(
      { type: "board", verb: "write" },
      {
        name: "board_write",
        description:
          "Put a text on the board that all agents of this run share. Use it for long results, and pass on only the key. Not for what must outlast the run. To change an entry, read it first and give its version.",
        input: z.object({
          key,
          value: z.string(),
          version: z.int().min(0).optional().describe("The version that you read. Leave it out for a new key."),
        }),
      },
    ),
    descriptor(
      { type: "board", verb: "read" },
      {
        name: "board_read",
        description: "Read one entry of the shared board, with its version. Use it when you are given a key.",
        input: z.object({ key }),
      },
    ),
    descriptor(
      { type: "board", verb: "list" },
      {
        name: "board_list",
        description: "List the keys on the shared board, each with its version, author and size, but not its text.",
      },
    ),
  ];
}
