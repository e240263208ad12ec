// The Vercel AI SDK's `streamText`.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { isStepCount, streamText, tool } from "ai";
import { z } from "zod";
import { add, instructions, prompt, stepLimit } from "../../compare/work.mjs";

export function open({ baseUrl, execute }) {
  const inputSchema = z.object({ a: z.number(), b: z.number() });
  const settings = {
    model: createOpenAICompatible({ name: "bench", baseURL: baseUrl, includeUsage: true })("m"),
    instructions,
    prompt,
    tools: { [add.name]: tool({ description: add.description, inputSchema, execute }) },
    stopWhen: isStepCount(stepLimit),
    telemetry: { isEnabled: false },
  };
  return {
    async run(onText) {
      let failure;
      const onError = ({ error }) => {
        failure = error;
      };
      for await (const text of streamText({ ...settings, onError }).textStream) onText(text);
      if (failure) throw failure;
    },
  };
}
