import type { PatternContext } from "./context.ts";

/** Runs the agents in order, each on the output of the one before. Only the first sees the conversation. */
export async function runPipeline(ctx: PatternContext, agents: readonly string[]): Promise<unknown> {
  let output: unknown;
  for (const [at, agent] of agents.entries()) {
    const step = `${at + 1} ${agent}`.slice(0, 200);
    output = await (at === 0 ? ctx.forward(step, agent) : ctx.pass(step, agent, output));
  }
  return output;
}
