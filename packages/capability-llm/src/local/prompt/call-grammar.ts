import { BelayError, type JsonSchema, type ModelRequest, type ToolSpec } from "@agent/contracts";
import { callTag, closingTag } from "../../parsing/text-calls/block.ts";
import { jsonRules, literal, type Rules, schemaGrammar } from "./schema-grammar.ts";

/**
 * When a GBNF grammar takes hold. `called`: once the model has written `callTag` by itself.
 * `forced`: after a `callTag` that is written for it. `always`: from the first token.
 */
export type Constraint = { when: "called" | "forced" | "always"; grammar: string };

/** `parallel` allows several calls in one reply. A model without tool training would use that only to repeat itself. */
export function constraintFor({ tools, settings, output }: ModelRequest, parallel: boolean): Constraint | undefined {
  const { toolChoice = "auto" } = settings;
  if (typeof toolChoice === "object") {
    const tool = tools.find(({ name }) => name === toolChoice.name);
    if (tool) return { when: "forced", grammar: callGrammar([tool], false) };
    throw new BelayError("invalid_config", `toolChoice names "${toolChoice.name}". Name one of the agent's tools.`);
  }
  if (output && (tools.length === 0 || toolChoice === "none"))
    return { when: "always", grammar: answerGrammar(output) };
  if (tools.length === 0) return undefined;
  if (toolChoice === "none") return { when: "always", grammar: textWithout(callTag) };
  return { when: toolChoice === "required" ? "forced" : "called", grammar: callGrammar(tools, parallel) };
}

/** Where in `piece` a call's opening tag ends. A tag that is quoted, or inside reasoning, starts no call. */
export function callStart(text: string, piece: string): number | undefined {
  if (!piece.includes(">")) return undefined;
  const whole = text + piece;
  const at = whole.indexOf(callTag, text.length - callTag.length + 1);
  if (at < 0) return undefined;
  const before = whole.slice(0, at);
  const thinking = before.lastIndexOf("<think>") > before.lastIndexOf("</think>");
  const quoted = before.split("`").length % 2 === 0;
  return thinking || quoted ? undefined : at + callTag.length - text.length;
}

function callGrammar(tools: readonly ToolSpec[], parallel: boolean): string {
  const rules = jsonRules();
  const calls = tools.map(
    ({ name, inputSchema }) =>
      `${literal(`${JSON.stringify(name)}, "arguments": `)} ${schemaGrammar(inputSchema, rules)}`,
  );
  rules.set("call", `${literal('\n{"name": ')} (${calls.join(" | ")}) ${literal(`}\n${closingTag}`)}`);
  rules.set("root", parallel ? `call (${literal(`\n${callTag}`)} call)*` : "call");
  return grammarText(rules);
}

function answerGrammar(schema: JsonSchema): string {
  const rules = jsonRules();
  return grammarText(rules.set("root", schemaGrammar(schema, rules)));
}

function grammarText(rules: Rules): string {
  return Array.from(rules, ([name, body]) => `${name} ::= ${body}\n`).join("");
}

/** Any text that does not contain `tag`. Rule `t<n>` is the state in which its first n characters were just seen. */
function textWithout(tag: string): string {
  let grammar = 'root ::= ([^<] root | "<" t1)?\n';
  for (let seen = 1; seen < tag.length; seen++) {
    const onward = seen + 1 < tag.length ? ` | "${tag[seen]}" t${seen + 1}` : "";
    grammar += `t${seen} ::= ([^<${tag[seen]}] root | "<" t1${onward})?\n`;
  }
  return grammar;
}
