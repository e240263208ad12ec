import { type ActionParser, textOf } from "@agent/contracts";
import { withBareNames } from "../wire/tool-names.ts";
import { withoutThinking, withText } from "./reply-text.ts";
import { callFilter } from "./text-calls/call-filter.ts";
import { splitTextCalls } from "./text-calls/text-calls.ts";
import { thinkFilter } from "./thinking/think-filter.ts";

/**
 * The `auto` parser. It takes the calls that the server has parsed, or else those written in the text. Reasoning is set
 * aside first, so a call inside it never runs.
 */
export const defaultParser: ActionParser = {
  parse(reply, tools) {
    const parts = withoutThinking(withBareNames(reply.content, tools));
    const written = textOf(parts);
    if (tools.length === 0 || written === "") return { content: parts };

    const { text, calls, problem } = splitTextCalls(written, tools);
    const content = text === written ? parts : withText(parts, text);
    // A server that parsed calls itself may leave their markup in the text too.
    if (parts.some((part) => part.type === "call")) return { content };
    if (problem) return { content, problem };
    return { content: [...content, ...withBareNames(calls, tools)] };
  },
  stream: (emit, tools) => thinkFilter(emit, () => callFilter(emit, tools)),
};
