// One question through the Vercel AI SDK.
import { Ajv, createOpenAICompatible, isStepCount, jsonSchema, streamText, tool } from "../peers/ai-sdk.mjs";

const ajv = new Ajv({ strict: false, allErrors: true });

/** The SDK checks arguments against a JSON Schema only if it is given a validator. */
function validated(schema) {
  const isValid = ajv.compile(schema);
  const validate = (value) =>
    isValid(value) ? { success: true, value } : { success: false, error: new Error(ajv.errorsText(isValid.errors)) };
  return jsonSchema(schema, { validate });
}

const refusals = ({ toolCalls }) => toolCalls.filter(({ invalid }) => invalid).map(({ error }) => error.message);

export async function ask({ instructions, prompt, tools, settings, extraParams }, { baseUrl, model }) {
  const executed = [];
  const recording = ({ name, description, schema }) =>
    tool({
      description,
      inputSchema: validated(schema),
      execute(input) {
        executed.push({ name, input });
        return "Done.";
      },
    });

  const steps = [];
  let error;
  await streamText({
    model: createOpenAICompatible({ name: "server", baseURL: baseUrl, includeUsage: true })(model),
    instructions,
    prompt,
    tools: Object.fromEntries(tools.map((declared) => [declared.name, recording(declared)])),
    ...settings,
    providerOptions: { server: extraParams },
    maxRetries: 0,
    telemetry: { isEnabled: false },
    stopWhen: [isStepCount(2), ({ steps: [first] }) => refusals(first).length === 0],
    onError(event) {
      error = event.error.message;
    },
    onStepEnd(step) {
      steps.push({
        refused: refusals(step),
        text: step.text,
        calls: step.toolCalls.map(({ toolName, input }) => ({ name: toolName, input })),
        finish: step.finishReason,
        inputTokens: step.usage.inputTokens,
        executed: executed.splice(0),
        error,
      });
      error = undefined;
    },
  }).consumeStream();
  return error === undefined ? steps : [...steps, { refused: [], executed, error }];
}
