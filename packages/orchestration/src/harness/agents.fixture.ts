// Definitions of agents and flows, in the shape that the interface gives them.
import { parseJson } from "@agent/contracts";
import { launch } from "./runtime.fixture.ts";
import { delegateTool } from "./tools.fixture.ts";

/** An agent's `output`: the JSON that `fits` accepts. */
export const jsonOutput = (fits) => ({
  schema: { type: "object" },
  async read(text) {
    const value = parseJson(text);
    return value !== undefined && fits(value) ? { ok: true, value } : { ok: false, problems: ["it does not fit"] };
  },
});

/** An agent's options, which can also be a tool or be run. Its `run` rejects unless the run is done. */
export function agent(options) {
  async function run(input, runOptions) {
    const outcome = await (await launch(options)).run(input, runOptions);
    if (outcome.status === "done") return outcome;
    throw Object.assign(new Error(outcome.error?.message ?? outcome.status), { code: outcome.error?.code });
  }
  return { ...options, run, asTool: () => ({ ...delegateTool(options), member: options }) };
}

export const flow = ({ run: body, ...options }) => agent({ ...options, body });

/** The first agent sees the conversation, and each of the others is given the output before it. */
export const pipeline = ({ name, agents }) =>
  flow({
    name,
    agents,
    async run(_, ctx) {
      let output = await ctx.forward("1", agents[0]);
      for (const [at, next] of agents.slice(1).entries()) output = await ctx.run(`${at + 2}`, next, output);
      return output;
    },
  });
