import * as z from "zod";
import { linkFault } from "../options/link-fault.ts";

export type Subtask = { id: string; worker: string; task: string; dependsOn: string[] };

const mostSubtasks = 50;

/** What a planner's model must answer. A plan that cannot run does not fit it, and so goes back for correction. */
export function planSchema(workers: readonly string[]): z.ZodType<{ subtasks: Subtask[] }> {
  const subtask = z.object({
    id: z.string().min(1).max(40),
    worker: z.enum(workers),
    task: z.string().trim().min(1),
    dependsOn: z.array(z.string()).default([]),
  });
  return z.object({ subtasks: z.array(subtask).max(mostSubtasks) }).superRefine(({ subtasks }, { addIssue }) => {
    const message = faultIn(subtasks);
    if (message) addIssue({ code: "custom", message });
  });
}

function faultIn(subtasks: readonly Subtask[]): string | undefined {
  const byId = new Map(subtasks.map((one) => [one.id, one]));
  const twin = subtasks.find((one) => byId.get(one.id) !== one);
  if (twin) return `two subtasks have the id "${twin.id}"`;
  if (subtasks.some(({ id }) => !/^\P{C}+$/u.test(id))) return "each id must be a short, plain name";
  const fault = linkFault([...byId.keys()], new Map(subtasks.map(({ id, dependsOn }) => [id, dependsOn])));
  if (!fault) return undefined;
  return fault.type === "cycle"
    ? `these subtasks depend on each other in a cycle: ${fault.cycle.join(" → ")}`
    : `"${fault.neededBy}" depends on "${fault.name}", which is not in this plan`;
}
