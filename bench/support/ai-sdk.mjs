// One task through the Vercel AI SDK, with the support example's own instructions, tools and approval rule.
import { openShop } from "../../examples/support/shop.ts";
import { supportAgent } from "../../examples/support/support.ts";
import { createOpenAICompatible, generateText, isStepCount, jsonSchema, tool } from "../peers/ai-sdk.mjs";

const support = supportAgent(openShop(":memory:"), "auto");

/** Belay's default. */
const mostSteps = 10;

/** As in `belay eval`, a read really runs unless the task has a mock for it, and a write gets "Done.". */
function sdkTool({ name, description, inputSchema, effect, validate, execute }, mocks) {
  async function validated(input) {
    const found = await validate(input);
    return found.ok
      ? { success: true, value: found.value }
      : { success: false, error: new Error(found.problems.join("; ")) };
  }
  return tool({
    description,
    inputSchema: jsonSchema(inputSchema, { validate: validated }),
    execute: (input) => mocks[name] ?? (effect === "read" ? execute(input) : "Done."),
  });
}

export async function attempt({ input, mocks = {}, approve }, baseUrl) {
  const messages = [{ role: "user", content: input }];
  const steps = [];
  const ending = (status, output = "") => ({
    status,
    output,
    steps: steps.length,
    calls: steps.flatMap(({ toolCalls }) => toolCalls.map((call) => ({ tool: call.toolName, input: call.input }))),
  });
  while (steps.length < mostSteps) {
    const result = await generateText({
      model: createOpenAICompatible({ name: "server", baseURL: baseUrl })("default"),
      instructions: support.instructions,
      messages,
      tools: Object.fromEntries(support.tools.map((one) => [one.name, sdkTool(one, mocks)])),
      toolApproval: ({ toolCall }) =>
        support.tools.find(({ name }) => name === toolCall.toolName)?.needsApproval?.(toolCall.input)
          ? "user-approval"
          : "not-applicable",
      ...support.settings,
      stopWhen: isStepCount(mostSteps - steps.length),
      telemetry: { isEnabled: false },
    });
    steps.push(...result.steps);
    const last = result.steps.at(-1);
    if (last.toolCalls.length === 0) return ending("done", last.text);
    const asked = last.content.filter(({ type, isAutomatic }) => type === "tool-approval-request" && !isAutomatic);
    // With calls and nothing to approve, the SDK stopped by itself: out of steps, or at a reply that was cut off.
    if (asked.length === 0) return ending("failed");
    if (approve === undefined) return ending("paused");
    messages.push(...result.responseMessages, {
      role: "tool",
      content: asked.map(({ approvalId }) => ({ type: "tool-approval-response", approvalId, approved: approve })),
    });
  }
  return ending("failed");
}
