import { type ActionParser, type ParsedReply, type ReplyPart, textOf } from "@agent/contracts";
import { withBareNames } from "../../wire/tool-names.ts";
import { defaultParser } from "../default-parser.ts";
import { withoutThinking, withText } from "../reply-text.ts";
import { unreadableCall } from "../text-calls/block.ts";
import { wholeJson } from "../text-calls/json-calls.ts";
import { thinkFilter } from "../thinking/think-filter.ts";
import { reactFilter } from "./react-filter.ts";
import { reactRequest, thoughtMark } from "./react-prompt.ts";
import { readSteps } from "./react-steps.ts";

const unreadable = {
  code: unreadableCall.code,
  message:
    'Your action could not be read, so nothing ran. Write "Action:" and the tool\'s name, then on the next line "Action Input:" and a JSON object. Or write "Final Answer:" and your answer.',
};

/**
 * The `react` parser. It gives tools to a model or server that has none, as Thought, Action and Observation lines. A
 * reply with none of these labels goes to the default parser.
 */
export const reactParser: ActionParser = {
  prepare: reactRequest,
  parse(reply, tools): ParsedReply {
    const parts = withoutThinking(reply.content);
    const steps =
      tools.length > 0 && !parts.some((part) => part.type === "call") ? readSteps(textOf(parts)) : undefined;
    const thought = steps?.thought.trim() ?? "";
    const all: ReplyPart[] =
      thought === "" ? parts : [...parts, { type: "reasoning", text: thought, vendor: thoughtMark }];
    if (steps?.answer !== undefined && wholeJson(steps.answer)) return { content: withText(all, steps.answer) };
    if (!steps || steps.answer !== undefined) {
      const content = steps ? withText(all, steps.answer ?? "") : parts;
      const parsed = defaultParser.parse({ ...reply, content }, tools);
      return parsed.problem?.code === unreadable.code ? { ...parsed, problem: unreadable } : parsed;
    }
    const content = withText(all, steps.preamble);
    if (!steps.calls?.length) return { content, problem: unreadable };
    return { content: [...content, ...withBareNames(steps.calls, tools)] };
  },
  stream: (emit, tools) =>
    thinkFilter(emit, () => (tools.length > 0 ? reactFilter(emit, tools) : { push: emit, end() {} })),
};
