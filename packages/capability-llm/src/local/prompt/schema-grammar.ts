import { isRecord, type JsonSchema, referredTo } from "@agent/contracts";

/** Named GBNF rules. */
export type Rules = Map<string, string>;

/**
 * The rules for any JSON value, spaced as chat templates print it. The number of digits is bounded, so that a small
 * model cannot loop inside a number.
 */
export function jsonRules(): Rules {
  return new Map([
    ["sp", '" "?'],
    ["char", String.raw`[^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4})`],
    ["string", String.raw`"\"" char* "\""`],
    ["natural", '"0" | [1-9] [0-9]{0,15}'],
    ["integer", '"-"? natural'],
    ["number", 'integer ("." [0-9]{1,16})? ([eE] [-+]? [0-9]{1,3})?'],
    ["boolean", '"true" | "false"'],
    ["null", '"null"'],
    ["array", '"[" (value ("," sp value)*)? "]"'],
    ["object", '"{" (string ":" sp value ("," sp string ":" sp value)*)? "}"'],
    ["value", "object | array | string | number | boolean | null"],
  ]);
}

/** A GBNF expression that matches exactly `text`. */
export function literal(text: string): string {
  return JSON.stringify(text);
}

/** llama.cpp expands counted repeats into rules, and refuses a grammar with too many. */
const maxRepeats = 64;

/**
 * A GBNF expression for the JSON that `root` allows, with the rules it needs added to `rules`.
 * A keyword that is not understood is ignored, which loosens the grammar: validation still follows.
 * The engine's own converter is not used, as it makes every property required and turns what it does not know into null.
 */
export function schemaGrammar(root: JsonSchema, rules: Rules): string {
  const refs = new Map<string, string>();
  const define = (body: string): string => {
    const name = `r${rules.size}`;
    rules.set(name, body);
    return name;
  };

  /** `open` holds the references entered since the last bracket: meeting one again would be left recursion. */
  function visit(schema: unknown, open: readonly string[] = []): string {
    if (!isRecord(schema)) return "value";
    if (typeof schema.$ref === "string") return reference(schema.$ref, open);
    if ("const" in schema) return literal(JSON.stringify(schema.const));
    if (isList(schema.enum)) return either(schema.enum.map((value) => literal(JSON.stringify(value))));
    const options = schema.anyOf ?? schema.oneOf;
    if (isList(options) && !schema.properties) return either(options.map((option) => visit(option, open)));
    if (isList(schema.allOf) && schema.allOf.length === 1 && !schema.properties) return visit(schema.allOf[0], open);
    const types = isList(schema.type) ? schema.type : [schema.type ?? (schema.properties && "object")];
    return either([...types, ...(schema.nullable === true ? ["null"] : [])].map((type) => typed(type, schema)));
  }

  function reference(pointer: string, open: readonly string[]): string {
    if (open.includes(pointer)) return "value";
    let name = refs.get(pointer);
    if (name === undefined) {
      name = define("value");
      refs.set(pointer, name);
      rules.set(name, visit(referredTo(pointer, root), [...open, pointer]));
    }
    return name;
  }

  function typed(type: unknown, schema: JsonSchema): string {
    if (type === "object") return define(object(schema));
    if (type === "array") return define(array(schema));
    if (type === "string") return define(`"\\"" char${repeats(schema.minLength, schema.maxLength)} "\\""`);
    const floor = schema.minimum ?? schema.exclusiveMinimum;
    if (type === "integer") return typeof floor === "number" && floor >= 0 ? "natural" : "integer";
    return type === "number" || type === "boolean" || type === "null" ? type : "value";
  }

  function array({ items, prefixItems, minItems, maxItems }: JsonSchema): string {
    const tuple = prefixItems ?? items;
    if (isList(tuple)) {
      const rest = isRecord(items) ? ` ("," sp ${visit(items)})*` : "";
      return `"[" ${tuple.map((item) => visit(item)).join(' "," sp ')}${rest} "]"`;
    }
    if (maxItems === 0) return '"[]"';
    const item = visit(items);
    const list = `${item} ("," sp ${item})${repeats(Number(minItems) - 1, Number(maxItems) - 1)}`;
    return `"[" (${list})${Number(minItems) > 0 ? "" : "?"} "]"`;
  }

  /** Properties come in the schema's order, and optional ones may be left out. */
  function object(schema: JsonSchema): string {
    if (schema.allOf || schema.patternProperties) return "object";
    const required = isList(schema.required) ? schema.required.map(String) : [];
    const declared = isRecord(schema.properties) ? schema.properties : {};
    const members = [...new Set([...Object.keys(declared), ...required])].map((key) => ({
      text: define(`${literal(`${JSON.stringify(key)}:`)} sp ${visit(declared[key])}`),
      optional: !required.includes(key),
    }));
    // Where properties are listed, others are offered only if the schema asks for them.
    if (schema.additionalProperties ?? !schema.properties) {
      const extra = define(`string ":" sp ${visit(schema.additionalProperties)}`);
      members.push({ text: define(`${extra} ("," sp ${extra})*`), optional: true });
    }
    // The rules are built from the last member to the first. `first` matches the remaining members when none has been
    // written yet, and `later` matches them after one has, so with a leading comma.
    let [first, later] = ['""', '""'];
    for (const { text, optional } of members.toReversed()) {
      first = define(`${text} ${later}${optional ? ` | ${first}` : ""}`);
      later = define(`("," sp ${text})${optional ? "?" : ""} ${later}`);
    }
    return `"{" ${first} "}"`;
  }

  const expression = visit(root, ["#"]);
  return expression === "value" ? "object" : expression;
}

function either(options: readonly string[]): string {
  return options.length === 1 ? (options[0] as string) : `(${options.join(" | ")})`;
}

function isList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length > 0;
}

function repeats(least: unknown, most: unknown): string {
  const usable = (count: unknown): count is number => Number.isInteger(count) && (count as number) >= 0;
  const from = usable(least) ? Math.min(least, maxRepeats) : 0;
  return `{${from},${usable(most) && most >= from && most <= maxRepeats ? most : ""}}`;
}
