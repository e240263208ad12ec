// pi's agent, which holds one conversation, so each run has its own.
import { Agent } from "@mariozechner/pi-agent-core";
import { Type } from "@mariozechner/pi-ai";
import { add, instructions, prompt } from "../../compare/work.mjs";

export function open({ baseUrl, execute }) {
  const model = {
    id: "m",
    name: "m",
    api: "openai-completions",
    provider: "bench",
    baseUrl,
    reasoning: false,
    input: ["text"],
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    contextWindow: 10_000_000,
    maxTokens: 32_000,
  };
  const tool = {
    ...add,
    label: add.name,
    parameters: Type.Object({ a: Type.Number(), b: Type.Number() }),
    execute: async (_, input) => ({ content: [{ type: "text", text: await execute(input) }], details: {} }),
  };
  return {
    async run(onText) {
      const initialState = { systemPrompt: instructions, model, tools: [tool] };
      const agent = new Agent({ initialState, getApiKey: () => "none" });
      agent.subscribe(({ type, assistantMessageEvent: event }) => {
        if (type === "message_update" && event.type === "text_delta") onText(event.delta);
      });
      await agent.prompt(prompt);
      if (agent.state.errorMessage) throw new Error(agent.state.errorMessage);
    },
  };
}
