import { copyJson, isRecord, type JsonSchema, mapStrings, type ToolSpec } from "@agent/contracts";
import { Template } from "@huggingface/jinja";
import { callTag, closingTag } from "../../parsing/text-calls/block.ts";
import { type Abilities, probe, type Render } from "./probe.ts";
import { resultTags } from "./turns.ts";

// The prompt comes from the Jinja template in the model's own file. node-llama-cpp 3.21's chat wrappers are not used:
// for SmolLM3, Mistral Small 3.2, Qwen 3.5 and Gemma 4 they write calls in a form that those templates do not.

export type ChatTemplate = Abilities & {
  render: Render;
  /**
   * Breaks up the template's control tokens in `data` with a zero-width space, so that a message or a tool's result
   * cannot forge a turn.
   */
  escapeMarkup<Data>(data: Data): Data;
};

/** `control` is the text of every token that structures a conversation, such as `<|im_end|>`. */
export type SpecialTokens = { bos: string; eos: string; control: readonly string[] };

/** What templates do to a tool's schema that Python's Jinja allows and @huggingface/jinja does not, each with an equivalent. */
const rewrites = [
  // Gemma 4 applies `upper` to a type that can be missing or a list, and maps it over a list.
  ["['type'] | upper", "['type'] | default('') | string | upper"],
  ["item_value | map('upper') | list", "(item_value | join(',') | upper).split(',')"],
  // Qwen3-Coder applies `string` to a value that can be null, such as a default.
  ["json_dict[json_key] | string", "'None' if json_dict[json_key] is none else json_dict[json_key] | string"],
] as const;

/** Compiles a model's chat template and learns what it can do. Throws if it cannot render even one question. */
export function chatTemplate(source: string, { bos, eos, control }: SpecialTokens): ChatTemplate {
  const template = new Template(rewrites.reduce((text, [from, to]) => text.replaceAll(from, to), source));
  const render: Render = (messages, tools) => {
    const prompt = template.render({
      messages,
      ...(tools.length > 0 && toolVariables(source, tools)),
      add_generation_prompt: true,
      enable_thinking: false,
      bos_token: bos,
      eos_token: eos,
    });
    // Some templates ignore enable_thinking and open a <think> block anyway. It is closed here, so that the model
    // answers at once.
    return /<think>\s*$/.test(prompt) ? `${prompt}\n</think>\n\n` : prompt;
  };
  render([{ role: "user", content: "?" }], []);
  // The tags of a call are not escaped, because a correction uses them to show the model how to write one.
  const markup = [...control, ...resultTags].filter((text) => text !== callTag && text !== closingTag);
  return { render, escapeMarkup: markupEscaper(markup), ...probe(render) };
}

function toolVariables(source: string, tools: readonly ToolSpec[]): object {
  const functions = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    parameters: compactSchema(inputSchema),
  }));
  // SmolLM3's template prints each tool with Python's str(), which the JavaScript Jinja cannot do to an object.
  if (source.includes("xml_tools")) return { xml_tools: functions.map(pythonText) };
  return { tools: functions.map((one) => ({ type: "function", function: one })) };
}

/** JSON data as Python prints it. */
function pythonText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(pythonText).join(", ")}]`;
  if (isRecord(value)) {
    const members = Object.entries(value).map(([key, inner]) => `${pythonText(key)}: ${pythonText(inner)}`);
    return `{${members.join(", ")}}`;
  }
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  const json = JSON.stringify(value);
  return typeof value === "string" && !value.includes("'") ? `'${json.slice(1, -1).replaceAll('\\"', '"')}'` : json;
}

/**
 * The schema without `$schema` and without the safe-integer bounds that zod gives every integer. Those cost some forty
 * tokens each and tell the model nothing.
 */
function compactSchema({ $schema: _, ...schema }: JsonSchema): unknown {
  const isNoise = (key: string, value: unknown): boolean =>
    (key === "minimum" && value === Number.MIN_SAFE_INTEGER) ||
    (key === "maximum" && value === Number.MAX_SAFE_INTEGER);
  return JSON.parse(JSON.stringify(schema, (key, value: unknown) => (isNoise(key, value) ? undefined : value)));
}

function markupEscaper(markup: readonly string[]): ChatTemplate["escapeMarkup"] {
  const literals = markup.filter((text) => text.length > 1).map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(literals.join("|"), "g");
  const broken = (token: string): string => `${token[0]}\u200B${token.slice(1)}`;
  // The data is copied as JSON first, which drops undefined fields: a template would take those as present.
  return (data) => mapStrings(copyJson(data), (text) => text.replace(pattern, broken));
}
