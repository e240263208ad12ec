import { type ActionParser, type ReplyPart, type ToolSpec, textOf, textPart } from "@agent/contracts";
import { markupFilter } from "./markup-filter.ts";
import { splitTaggedCalls } from "./tagged-calls.ts";
import { splitThinking } from "./think-block.ts";

const unreadable = {
  code: "unparseable_call",
  message:
    'Your tool call could not be read, so nothing ran. Write it again as <tool_call>{"name": "...", "arguments": {...}}</tool_call>.',
};

/** Native calls, `<think>` blocks and `<tool_call>` blocks. Reasoning is set aside first, so a call in it never runs. */
export const defaultParser: ActionParser = {
  parse(reply, tools) {
    const parts = reply.content.map((part) =>
      part.type === "call" ? { ...part, name: bareName(part.name, tools) } : part,
    );
    const written = textOf(parts);
    if (!written.includes("<")) return { content: parts };

    const { reasoning, text } = splitThinking(written);
    const native = parts.filter((part) => part.type === "call");
    const tagged = tools.length > 0 ? splitTaggedCalls(text) : { text, calls: [], broken: false };
    if (tagged.text === written) return { content: parts };

    const content: ReplyPart[] = parts.filter((part) => part.type === "reasoning");
    if (reasoning !== "") content.push({ type: "reasoning", text: reasoning });
    if (tagged.text.trim() !== "") content.push(textPart(tagged.text));
    // A server that parsed calls itself may leave their markup in the text too.
    if (native.length > 0) return { content: [...content, ...native] };
    return tagged.broken ? { content, problem: unreadable } : { content: [...content, ...tagged.calls] };
  },
  stream: (emit, tools) => markupFilter(emit, tools.length > 0),
};

/** gpt-oss leaks control tokens such as `<|channel|>` into an otherwise exact name. */
function bareName(name: string, tools: readonly ToolSpec[]): string {
  const [bare = name] = name.split("<|", 1);
  return bare !== name && tools.some((tool) => tool.name === bare) ? bare : name;
}
