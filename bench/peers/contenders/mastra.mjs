// Mastra's plain agent in memory, and its durable agent on LibSQL with crash recovery on.
import { Agent } from "@mastra/core/agent";
import { createTool } from "@mastra/core/tools";
import { z } from "zod";
import { add, instructions, prompt, stepLimit } from "../../compare/work.mjs";

async function read(output, onText) {
  for await (const { type, payload } of output.fullStream) {
    if (type === "text-delta") onText(payload.text);
    else if (type === "error") throw payload.error;
  }
}

async function openDurable(agent, file) {
  const { Mastra } = await import("@mastra/core");
  const { createDurableAgent } = await import("@mastra/core/agent/durable");
  const { LibSQLStore } = await import("@mastra/libsql");
  const durable = createDurableAgent({ agent, maxSteps: stepLimit });
  const storage = new LibSQLStore({ id: "bench", url: `file:${file}` });
  const mastra = new Mastra({ agents: { durable }, storage, recovery: { durableAgents: "auto" }, logger: false });
  await storage.init();

  async function follow({ output, cleanup }, onText) {
    await read(output, onText);
    cleanup();
  }
  return {
    run: async (onText, runId) => follow(await durable.stream(prompt, { runId, maxSteps: stepLimit }), onText),
    // Without `force`, it would wait 15 seconds for the dead process's claim to lapse.
    resume: async (onText, runId) => follow(await durable.recover(runId, { force: true }), onText),
    close: () => mastra.shutdown(),
  };
}

export function open({ baseUrl, execute, file }) {
  const inputSchema = z.object({ a: z.number(), b: z.number() });
  const agent = new Agent({
    id: "adder",
    name: "adder",
    instructions,
    model: { id: "bench/m", url: baseUrl, apiKey: "none" },
    tools: { [add.name]: createTool({ id: add.name, description: add.description, inputSchema, execute }) },
  });
  if (file) return openDurable(agent, file);
  return { run: async (onText) => read(await agent.stream(prompt, { maxSteps: stepLimit }), onText) };
}
