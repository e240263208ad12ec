import { check, subjectOf } from "@agent/contracts/options";
import { runPipeline } from "@agent/orchestration/patterns";
import * as z from "zod";
import { type Flow, type FlowBasics, flowBasics, patternFlow } from "../flow.ts";
import { type Member, memberSchema, nameOf } from "../options/agent-options.ts";

const schema = z.strictObject({ ...flowBasics, agents: z.array(memberSchema).min(1) });

/** Each agent's output is the next one's input, and the last one's is the pipeline's. Only the first sees the conversation. */
export function pipeline<Output = string>(
  options: FlowBasics & { agents: readonly [...Member[], Member<Output>] | readonly Member[] },
): Flow<Output> {
  const checked = check(schema, options, subjectOf("pipeline", options));
  return patternFlow(checked, (ctx) => runPipeline(ctx, checked.agents.map(nameOf)));
}
