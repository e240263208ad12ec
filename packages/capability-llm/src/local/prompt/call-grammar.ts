import { BelayError, type JsonSchema, type ModelRequest, mapSubschemas, type ToolSpec } from "@agent/contracts";
import { endsInThought } from "../../parsing/thinking/think-block.ts";
import { type CallFormat, hermes } from "./call-formats.ts";
import type { ToolUse } from "./probe.ts";
import { jsonRules, literal, type Rules, schemaGrammar } from "./schema-grammar.ts";

/**
 * A GBNF grammar, and when it starts to apply. `called`: once the model has written `opening` by itself. `forced`:
 * after `opening` has been added to the prompt for it. `always`: from the first token.
 */
export type Constraint = { when: "called" | "forced" | "always"; grammar: string; opening: string };

/**
 * The grammar that a request's reply must follow, if any. A model without `toolUse` has no tool training. It is held to
 * one call per reply, because it would use a second only to repeat the first.
 */
export function constraintFor(
  { tools, settings, output }: ModelRequest,
  toolUse: Pick<ToolUse, "format" | "takesSeveralCalls"> | undefined,
): Constraint | undefined {
  const { toolChoice = "auto" } = settings;
  const { format, takesSeveralCalls } = toolUse ?? { format: hermes, takesSeveralCalls: false };
  const opening = format?.opening ?? "";
  if (typeof toolChoice === "object") {
    const tool = tools.find(({ name }) => name === toolChoice.name);
    if (tool) return format && { when: "forced", opening, grammar: callGrammar([tool], format, false) };
    throw new BelayError("invalid_config", `toolChoice names "${toolChoice.name}". Name one of the agent's tools.`);
  }
  if (output && (tools.length === 0 || toolChoice === "none"))
    return { when: "always", opening, grammar: answerGrammar(output) };
  if (tools.length === 0 || !format || (opening === "" && toolChoice !== "required")) return undefined;
  if (toolChoice === "none") return { when: "always", opening, grammar: textWithout(opening) };
  const grammar = callGrammar(tools, format, takesSeveralCalls);
  return { when: toolChoice === "required" ? "forced" : "called", opening, grammar };
}

/**
 * The index in `piece`, the newest text, at which a call's `opening` ends. Undefined if there is none, or if it is in
 * code quotes or inside reasoning.
 */
export function callStart(text: string, piece: string, opening: string): number | undefined {
  if (!piece.includes(opening.slice(-1))) return undefined;
  const whole = text + piece;
  const at = whole.indexOf(opening, text.length - opening.length + 1);
  if (at < 0) return undefined;
  const before = whole.slice(0, at);
  const quoted = before.split("`").length % 2 === 0;
  return endsInThought(before) || quoted ? undefined : at + opening.length - text.length;
}

function callGrammar(tools: readonly ToolSpec[], format: CallFormat, allowsSeveral: boolean): string {
  const rules = jsonRules();
  const calls = tools.map(({ name, inputSchema }) => format.call(name, schemaGrammar(shapeOf(inputSchema), rules)));
  const [before, after] = format.around ?? ["", ""];
  const more = allowsSeveral && format.between ? `(${format.between} call)*` : "";
  return grammarText(rules.set("call", calls.join(" | ")).set("root", `${before} call ${more} ${after}`));
}

/**
 * The schema without its limits on values. A grammar cannot refuse a value, only force another: a model that means
 * -500, 4.5 or "EUR" would send 500, 4 or "USD", and the call would run. Without the limits, validation refuses such
 * values and tells the model why.
 */
function shapeOf(schema: JsonSchema): JsonSchema {
  const kept = Object.entries(mapSubschemas(schema, shapeOf)).filter(
    ([keyword]) => !/^(enum|const|(min|max)(Length|Items))$/.test(keyword),
  );
  const types = [schema.type ?? []].flat().map((type) => (type === "integer" ? "number" : type));
  return { ...Object.fromEntries(kept), ...(types.length > 0 && { type: types }) };
}

function answerGrammar(schema: JsonSchema): string {
  const rules = jsonRules();
  return grammarText(rules.set("root", schemaGrammar(schema, rules)));
}

function grammarText(rules: Rules): string {
  return Array.from(rules, ([name, body]) => `${name} ::= ${body}\n`).join("");
}

/**
 * A grammar for any text that does not contain `tag`. Rule `t<n>` is the state in which the first n characters of the
 * tag were just seen.
 */
function textWithout(tag: string): string {
  const first = tag.charAt(0);
  const other = (...characters: string[]): string => `[^${characters.join("").replace(/[[\]]/g, "\\$&")}]`;
  let grammar = `root ::= (${other(first)} root | ${literal(first)} t1)?\n`;
  for (let seen = 1; seen < tag.length; seen++) {
    const next = tag.charAt(seen);
    const onward = seen + 1 < tag.length ? ` | ${literal(next)} t${seen + 1}` : "";
    grammar += `t${seen} ::= (${other(first, next)} root | ${literal(first)} t1${onward})?\n`;
  }
  return grammar;
}
