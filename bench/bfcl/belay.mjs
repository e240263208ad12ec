// One question through Belay's built package.
import { agent, createRuntime, tool } from "../../dist/index.js";

const patienceMs = 3_600_000;

export async function ask({ instructions, prompt, tools, settings, extraParams }, { baseUrl, model }) {
  const executed = [];
  const recording = ({ name, description, schema }) =>
    tool({
      name,
      description,
      input: schema,
      execute(input) {
        executed.push({ name, input });
        return "Done.";
      },
    });
  const caller = agent({
    name: "caller",
    model: { provider: "openai-compatible", id: model, baseUrl, idleTimeoutMs: patienceMs, timeoutMs: patienceMs },
    instructions,
    tools: tools.map(recording),
    settings: { ...settings, extraParams },
    retry: { attempts: 1 },
  });

  const steps = [];
  let lastEvent;
  async function follow(run) {
    const step = { refused: [] };
    for await (const { id, type, data } of run.events({ after: lastEvent })) {
      lastEvent = id ?? lastEvent;
      if (type === "model.failed") step.error = data.error.message;
      if (type === "tool.finished" && data.isError) step.refused.push(data.output);
      if (type !== "model.finished") continue;
      const { text, calls, finish, usage, problem } = data;
      Object.assign(step, { text, calls, finish, inputTokens: usage.inputTokens });
      if (problem) step.refused.push(problem);
    }
    steps.push({ ...step, executed: executed.splice(0) });
  }

  const runtime = await createRuntime({ agents: [caller] });
  try {
    const run = await runtime.start(caller, prompt, { limits: { steps: 1 } });
    await follow(run);
    if (steps[0].refused.length > 0) await follow(await runtime.resume(run.id, { limits: { steps: 2 } }));
    return steps;
  } finally {
    await runtime.close();
  }
}
