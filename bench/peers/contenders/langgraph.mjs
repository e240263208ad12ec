// LangChain's `createAgent` on LangGraph. In memory it has no checkpointer at all, which is its cheapest.
import { MessagesDeltaValue, StateSchema } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, tool } from "langchain";
import { z } from "zod";
import { add, instructions, prompt, stepLimit } from "../../compare/work.mjs";

export async function open({ baseUrl, execute, file, storesDeltas, durability }) {
  const checkpointer =
    file && (await import("@langchain/langgraph-checkpoint-sqlite")).SqliteSaver.fromConnString(file);
  const agent = createAgent({
    model: new ChatOpenAI({ model: "m", apiKey: "none", configuration: { baseURL: baseUrl } }),
    systemPrompt: instructions,
    tools: [tool(execute, { ...add, schema: z.object({ a: z.number(), b: z.number() }) })],
    checkpointer,
    ...(storesDeltas && { stateSchema: new StateSchema({ messages: MessagesDeltaValue }) }),
  });

  async function stream(input, onText, id) {
    const config = { streamMode: "messages", recursionLimit: stepLimit, durability, configurable: { thread_id: id } };
    for await (const [message] of await agent.stream(input, config))
      if (message.type === "ai" && message.content) onText(message.content);
  }
  return {
    run: (onText, id) => stream({ messages: [{ role: "user", content: prompt }] }, onText, id),
    resume: (onText, id) => stream(null, onText, id),
    close: () => void checkpointer?.db.close(),
  };
}
