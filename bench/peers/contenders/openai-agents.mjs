// The OpenAI Agents SDK, on Chat Completions.
import { Agent, OpenAIChatCompletionsModel, Runner, setTracingDisabled, tool } from "@openai/agents";
import OpenAI from "openai";
import { z } from "zod";
import { add, instructions, prompt, stepLimit } from "../../compare/work.mjs";

export function open({ baseUrl, execute }) {
  setTracingDisabled(true);
  const agent = new Agent({
    name: "adder",
    instructions,
    model: new OpenAIChatCompletionsModel(new OpenAI({ baseURL: baseUrl, apiKey: "none" }), "m"),
    tools: [tool({ ...add, parameters: z.object({ a: z.number(), b: z.number() }), execute })],
  });
  const runner = new Runner({ tracingDisabled: true });
  return {
    async run(onText) {
      const result = await runner.run(agent, prompt, { stream: true, maxTurns: stepLimit });
      for await (const { type, data } of result)
        if (type === "raw_model_stream_event" && data.type === "output_text_delta") onText(data.delta);
      await result.completed;
    },
  };
}
