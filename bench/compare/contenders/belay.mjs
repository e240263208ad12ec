// Belay, as built.
import { agent, createRuntime, tool, z } from "../../../dist/index.js";
import { add, instructions, prompt, stepLimit } from "../work.mjs";

export function openRuntime({ baseUrl, execute, file, effect = "read", needsApproval = false, concurrency }) {
  const input = z.object({ a: z.number(), b: z.number() });
  const adder = agent({
    name: "adder",
    instructions,
    model: { provider: "openai-compatible", id: "m", baseUrl, contextWindow: 10_000_000 },
    tools: [tool({ ...add, input, effect, needsApproval, execute })],
    limits: { steps: stepLimit },
    // The peers send the whole conversation with every request, so Belay may not compact it.
    context: { policy: "everything" },
  });
  return createRuntime({
    agents: [adder],
    ...(file && { store: `sqlite:${file}` }),
    ...(concurrency && { concurrency: { sessions: concurrency, models: concurrency, tools: concurrency } }),
  });
}

async function follow(run, onText) {
  for await (const event of run.events()) if (event.type === "text.delta") onText(event.data.text);
  const { status, error, interrupts } = await run.outcome();
  if (status !== "done") throw new Error(`${status}: ${error?.message ?? interrupts.map(({ kind }) => kind)}`);
}

export async function open(setup) {
  const runtime = await openRuntime(setup);
  return {
    run: async (onText) => follow(await runtime.start("adder", prompt), onText),
    async resume(onText) {
      const [{ runId }] = await runtime.runs();
      await follow(await runtime.resume(runId), onText);
    },
    close: () => runtime.close(),
  };
}
