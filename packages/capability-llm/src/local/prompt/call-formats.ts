import { callTag, closingTag } from "../../parsing/text-calls/block.ts";
import { literal } from "./schema-grammar.ts";

/** How one family of models writes a tool call. The pieces that follow `opening` are GBNF. */
export type CallFormat = {
  /** Matches a prompt in which a chat template has written a call to the tool `probe`. */
  written: RegExp;
  /** The text that starts a call. It is empty if nothing tells a call from an answer in JSON. */
  opening: string;
  /** One call. `input` matches its arguments as JSON. */
  call(name: string, input: string): string;
  /** What stands between two calls of one reply. Without it, `call` comes once. */
  between?: string;
  /** What stands before the first call and after the last. */
  around?: [string, string];
};

/**
 * A grammar for arguments that are not written as JSON. It allows anything, and leaves the checking to the parser and
 * the tool's schema.
 */
const anyText = String.raw`[^\x00]*`;

const named = (name: string, key: string): string => literal(`{"name": ${JSON.stringify(name)}, "${key}": `);

/**
 * The format of Qwen 2.5 and 3, SmolLM3, Hermes and Granite. It is also the one taught to models that have no tool
 * training.
 */
export const hermes: CallFormat = {
  written: /<tool_call>\s*\{"name": ?"probe", ?"arguments"/,
  opening: callTag,
  call: (name, input) => `"\\n"? ${named(name, "arguments")} ${input} "}" "\\n"? ${literal(closingTag)}`,
  between: literal(`\n${callTag}`),
};

export const callFormats: readonly CallFormat[] = [
  hermes,
  {
    // Qwen3-Coder and Qwen 3.5.
    written: /<tool_call>\n<function=probe>/,
    opening: callTag,
    call: (name) => `${literal(`\n<function=${name}>\n`)} ${anyText}`,
  },
  {
    // Llama 3.1 to 3.3.
    written: /\n\{"name": "probe", "parameters": \{"n": 1/,
    opening: "",
    call: (name, input) => `${named(name, "parameters")} ${input} "}"`,
  },
  {
    // Mistral 7B and Nemo.
    written: /\[TOOL_CALLS\] ?\[\{"name": "probe"/,
    opening: "[TOOL_CALLS]",
    call: (name, input) => `${named(name, "arguments")} ${input} (${literal(', "id": ')} string)? "}"`,
    between: '", "',
    around: ['" "? "["', '"]"'],
  },
  {
    // Mistral Small 3.2, Ministral 3 and Devstral.
    written: /\[TOOL_CALLS\]probe\[(CALL_ID|ARGS)\]/,
    opening: "[TOOL_CALLS]",
    call: (name, input) => `${literal(name)} ("[CALL_ID]" [a-zA-Z0-9]{1,12})? "[ARGS]" ${input}`,
    between: literal("[TOOL_CALLS]"),
  },
  {
    // Gemma 4.
    written: /<\|tool_call>call:probe\{/,
    opening: "<|tool_call>",
    call: (name) => `${literal(`call:${name}{`)} ${anyText}`,
  },
];
