import type { ActionParser } from "@agent/contracts";
import { defaultParser } from "./default-parser.ts";
import { reactParser } from "./react/react-parser.ts";
import { withoutThinking } from "./reply-text.ts";
import { thinkFilter } from "./thinking/think-filter.ts";

/** Takes only the calls that the server has parsed. */
const nativeParser: ActionParser = {
  parse: (reply) => ({ content: withoutThinking(reply.content) }),
  stream: (emit) => thinkFilter(emit, () => ({ push: emit, end() {} })),
};

export const parsers = { auto: defaultParser, native: nativeParser, react: reactParser };

export type ParserName = keyof typeof parsers;
