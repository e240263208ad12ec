import type { JsonSchema, ToolSpec } from "@agent/contracts";
import { Template } from "@huggingface/jinja";
import { callTag, closingTag } from "../../parsing/text-calls/block.ts";

/** A message as chat templates expect it. */
export type Turn = {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  name?: string;
  tool_call_id?: string;
  tool_calls?: { id: string; type: "function"; function: { name: string; arguments: unknown } }[];
};

export type ChatTemplate = {
  /** It lists tools, and writes calls as JSON in `<tool_call>` tags, as Qwen and Hermes do. */
  knowsTools: boolean;
  knowsSystem: boolean;
  /** The prompt up to where the assistant's reply begins, with thinking off. */
  render(turns: readonly Turn[], tools: readonly ToolSpec[]): string;
};

/** `control` is the text of every token that structures a conversation, such as `<|im_end|>`. */
export type SpecialTokens = { bos: string; eos: string; control: readonly string[] };

/** Learns what a model's Jinja template can do by trying it. Throws if it cannot render even one question. */
export function chatTemplate(source: string, { bos, eos, control }: SpecialTokens): ChatTemplate {
  const template = new Template(source);
  // Calls are written into plain turns for a template without tools, so their tags must survive.
  const defuse = defuser(control.filter((text) => text !== callTag && text !== closingTag));
  const render: ChatTemplate["render"] = (turns, tools) => {
    const listed = tools.map(({ name, description, inputSchema }) => ({
      type: "function",
      function: { name, description, parameters: withoutNoise(inputSchema) },
    }));
    const prompt = template.render({
      messages: defuse(turns),
      ...(listed.length > 0 ? { tools: defuse(listed) } : {}),
      add_generation_prompt: true,
      enable_thinking: false,
      bos_token: bos,
      eos_token: eos,
    });
    // Some templates ignore enable_thinking and open the block for the model.
    return /<think>\s*$/.test(prompt) ? `${prompt}\n</think>\n\n` : prompt;
  };
  const shows = (patterns: RegExp[], turns: Turn[], tools: ToolSpec[]): boolean => {
    try {
      const prompt = render(turns, tools);
      return patterns.every((pattern) => pattern.test(prompt));
    } catch {
      return false;
    }
  };

  const question: Turn = { role: "user", content: "?" };
  render([question], []);
  const call = { id: "probe0001", type: "function", function: { name: "probe", arguments: { n: 1 } } } as const;
  return {
    render,
    knowsSystem: shows([/probe-rules/], [{ role: "system", content: "probe-rules" }, question], []),
    knowsTools: shows(
      [/probe-purpose/, /<tool_call>\s*\{"name": ?"probe", ?"arguments": ?\{"n"/, /probe-result/],
      [
        question,
        { role: "assistant", content: "", tool_calls: [call] },
        { role: "tool", content: "probe-result", name: "probe", tool_call_id: call.id },
      ],
      [{ name: "probe", description: "probe-purpose", inputSchema: { type: "object", properties: {} } }],
    ),
  };
}

/** zod bounds every integer by the safe range, which would cost some forty tokens each and tell the model nothing. */
function withoutNoise({ $schema: _, ...schema }: JsonSchema): unknown {
  const isNoise = (key: string, value: unknown): boolean =>
    (key === "minimum" && value === Number.MIN_SAFE_INTEGER) ||
    (key === "maximum" && value === Number.MAX_SAFE_INTEGER);
  return JSON.parse(JSON.stringify(schema, (key, value: unknown) => (isNoise(key, value) ? undefined : value)));
}

/** Splits control tokens in data with a zero-width space, so that a message or a tool's result cannot forge a turn. */
function defuser(control: readonly string[]): (data: unknown) => unknown {
  const escaped = control.filter((text) => text.length > 1).map((text) => text.replace(/[$(-+.?[-^{-}]/g, "\\$&"));
  if (escaped.length === 0) return (data) => data;
  const pattern = new RegExp(escaped.join("|"), "g");
  return (data) => JSON.parse(JSON.stringify(data).replace(pattern, (text) => `${text[0]}\u200B${text.slice(1)}`));
}
