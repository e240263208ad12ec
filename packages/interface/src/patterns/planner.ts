import { check, numeric, subjectOf } from "@agent/contracts/options";
import {
  answerInstructions,
  planFault,
  planInstructions,
  runPlanner,
  type Subtask,
} from "@agent/orchestration/patterns";
import * as z from "zod";
import type { OutputOf } from "../agent.ts";
import { type Flow, type FlowBasics, flowBasics, patternFlow } from "../flow.ts";
import { type AgentOptions, type Member, memberSchema, nameOf } from "../options/agent-options.ts";
import { toolNames } from "../options/guard-options.ts";
import { modelSchema } from "../options/model-options.ts";

export type PlannerOptions<Given> = FlowBasics & {
  /** Writes the plans and the answer. */
  model: AgentOptions["model"];
  workers: readonly Member[];
  /** More for that model to go by. */
  instructions?: string;
  /** A schema for the answer. */
  output?: Given;
  /** How many new plans may follow failures. Default: 2. */
  maxReplans?: number;
  /** A write that an earlier plan has made is not made again, except by these tools. `*` stands for any text. */
  repeatable?: readonly string[];
};

const schema = z.strictObject({
  ...flowBasics,
  model: modelSchema,
  workers: z.array(memberSchema).min(1),
  instructions: z.string().optional(),
  output: z.custom<AgentOptions["output"]>().optional(),
  maxReplans: numeric(z.int().min(0)).default(2),
  repeatable: toolNames.default([]),
});

/** A model writes subtasks with dependencies. They run in that order, in parallel where they can, and the model then answers. */
export function planner<Given extends AgentOptions["output"] = undefined>(
  options: PlannerOptions<Given>,
): Flow<OutputOf<Given>> {
  const checked = check(schema, options, subjectOf("planner", options));
  const { model, workers, instructions = "", output, maxReplans, repeatable, ...basics } = checked;
  const helper = (role: string, task: string): AgentOptions => ({
    name: `${basics.name}.${role}`,
    model,
    instructions: `${task}\n\n${instructions}`.trim(),
  });
  const names = workers.map(nameOf);
  const plans = { ...helper("plan", planInstructions), output: planSchema(names) };
  const answers = { ...helper("answer", answerInstructions), output };
  const planning = { planAgent: plans.name, answerAgent: answers.name, workers: names, maxReplans, repeatable };
  return patternFlow({ ...basics, agents: [plans, answers, ...workers] }, (ctx) => runPlanner(ctx, planning));
}

/** The output schema of the planning agent. A plan that cannot run does not fit it, so the model is asked to correct it. */
function planSchema(workers: readonly string[]): z.ZodType<{ subtasks: Subtask[] }> {
  const subtask = z.object({
    id: z.string().min(1).max(40),
    worker: z.enum(workers),
    task: z.string().trim().min(1),
    dependsOn: z.array(z.string()).default([]),
  });
  return z.object({ subtasks: z.array(subtask).max(50) }).superRefine(({ subtasks }, { addIssue }) => {
    const message = planFault(subtasks);
    if (message) addIssue({ code: "custom", message });
  });
}
