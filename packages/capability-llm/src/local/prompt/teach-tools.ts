import type { JsonSchema, ToolSpec } from "@agent/contracts";
import { record } from "../../loose-json.ts";
import { requiredBy } from "../../schemas/keywords.ts";
import { toolExamples } from "./tool-examples.ts";
import { spaced, type Turn, withCallsAsText } from "./turns.ts";

/**
 * Rewrites a conversation for a template that has no tools: calls and results become plain turns, after worked examples.
 * The real tools are listed right before the first question, because a small model picks from the list it saw last.
 */
export function teachTools(turns: readonly Turn[], tools: readonly ToolSpec[]): Turn[] {
  const plain = turns.map(plainTurn);
  if (tools.length === 0) return plain;
  const system = plain[0]?.role === "system" ? plain.splice(0, 1) : [];
  return [
    ...system,
    ...toolExamples.flatMap((example) => [heading("Example", example.tools), ...example.turns.map(plainTurn)]),
    heading("Real", tools),
    ...plain,
  ];
}

function heading(kind: string, tools: readonly ToolSpec[]): Turn {
  const lines = tools.map(
    ({ name, description, inputSchema }) => `- ${name}(${parameters(inputSchema)}): ${description}`,
  );
  return { role: "user", content: `${kind} conversation.\nTools:\n${lines.join("\n")}` };
}

function plainTurn(turn: Turn): Turn {
  return turn.role === "tool" ? { role: "user", content: `Result: ${turn.content}` } : withCallsAsText(turn);
}

/**
 * A short list of a tool's parameters, with only what the model needs to choose values. The grammar enforces their
 * types.
 */
function parameters(schema: JsonSchema): string {
  const listed = Object.entries(record(schema.properties)).map(([name, given]) => {
    const property = record(given);
    const mark = requiredBy(schema).includes(name) ? "" : "?";
    return `${name}${mark}${shapeOf(property)}${property.description ? ` [${property.description}]` : ""}`;
  });
  return listed.join(", ");
}

function shapeOf(property: JsonSchema): string {
  if (Array.isArray(property.enum)) return `: ${property.enum.map(spaced).join(" | ")}`;
  return property.properties ? `: {${parameters(property)}}` : "";
}
