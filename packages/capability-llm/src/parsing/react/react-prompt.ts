import { type AssistantPart, type Message, type ModelRequest, type ToolSpec, textOf, textPart } from "@agent/contracts";
import { cached } from "../../cached.ts";
import { argumentsJson } from "../../wire/call-arguments.ts";
import { mediaIn, resultText } from "../../wire/content-parts.ts";
import { alternating, joinSystem, splitSystem } from "../../wire/conversation.ts";

/**
 * The vendor data that marks reasoning as a ReAct Thought. Thoughts are written back into the prompt as text, and a
 * model's native reasoning is not.
 */
export const thoughtMark = { provider: "react", model: "", data: null };

/** The request for a model that takes no tools: they are described in the instructions, and calls and results are text. */
export function reactRequest(request: ModelRequest): ModelRequest {
  const { system, rest } = splitSystem(request.messages);
  const { toolChoice, ...settings } = request.settings;
  const offers = request.tools.length > 0 && toolChoice !== "none";
  const instructions = [system, offers ? toolInstructions(request.tools) : ""].filter(Boolean).join("\n\n");
  const messages = joinSystem(instructions, alternating(rest.map(offers ? asReactText : asPlainText)));
  // While tools are offered, the output schema is left out: a server that enforced it would forbid the Thought and
  // Action lines.
  return offers
    ? { messages, tools: [], settings, stop: ["\nObservation:"] }
    : { ...request, messages, tools: [], settings };
}

const toolInstructions = cached(
  (tools: readonly ToolSpec[]): string => `You have these tools:

${tools.map(({ name, description, inputSchema }) => `${name}: ${description}\nInput schema: ${JSON.stringify(inputSchema)}`).join("\n\n")}

To use a tool, reply in exactly this form, and then stop:

Thought: what you need, and why
Action: the tool's name
Action Input: its input, as a JSON object

The result comes back as an Observation. Never write one yourself. When you need no more tools, reply:

Thought: why you can answer now
Final Answer: your answer`,
);

const asReactText = cached((message: Message) => asText(message, "Final Answer: "));
const asPlainText = cached((message: Message) => asText(message, ""));

function asText(message: Message, answerLabel: string): Message {
  if (message.role === "assistant")
    return { role: "assistant", content: [textPart(linesOf(message.content, answerLabel))] };
  if (message.role !== "tool") return message;
  const lines = message.content.map(
    ({ content, isError }) => `Observation: ${isError ? "Error: " : ""}${resultText(content)}`,
  );
  const media = message.content.flatMap(({ content }) => mediaIn(content));
  return { role: "user", content: [textPart(lines.join("\n")), ...media] };
}

function linesOf(parts: readonly AssistantPart[], answerLabel: string): string {
  const text = textOf(parts).trim();
  const thoughts = parts.flatMap((part) =>
    part.type === "reasoning" && part.vendor?.provider === thoughtMark.provider ? [part.text] : [],
  );
  const actions = parts.flatMap((part) =>
    part.type === "call" ? [`Action: ${part.name}\nAction Input: ${argumentsJson(part.arguments)}`] : [],
  );
  const thought = (actions.length > 0 ? [text, ...thoughts] : thoughts).filter(Boolean).join("\n");
  const answer = actions.length === 0 && text && answerLabel + text;
  return [thought && `Thought: ${thought}`, ...actions, answer].filter(Boolean).join("\n");
}
