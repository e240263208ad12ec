import type { ToolSpec } from "@agent/contracts";
import { cached } from "../../cached.ts";
import { wireName } from "../../wire/tool-names.ts";
import { argumentKeys, nameKeys } from "./json-calls.ts";
import { tagFormats } from "./tag-formats.ts";

// The parser looks for a call only where this says that one opens, and live text is held back from the same place.
// That is what keeps a call's markup out of the stream.

/** An opening shows itself within this many characters. */
const reach = 300;

const tags = tagFormats.flatMap(({ openers }) => openers);

/** Without white space. A JSON call opens with a declared name, or with a key that comes before the name. */
const untaggedOpenings = cached((tools: readonly ToolSpec[]) => {
  const names = [...new Set(tools.flatMap(({ name }) => [name, wireName(name), `functions.${name}`]))];
  return [
    { heads: nameKeys.map((key) => `{"${key}":"`), tails: names.map((name) => `${name}"`) },
    {
      heads: ['{"'],
      tails: [
        ...argumentKeys.map((key) => `${key}"`),
        'tool_calls"',
        'function":{',
        'type":"function"',
        'type":"tool_use"',
        'id":"',
      ],
    },
    { heads: ["["], tails: names.map((name) => `${name}(`) },
  ];
});

/** Finds the characters that an opening can begin with. */
export function openingMarks(): RegExp {
  return /[<[{`]/g;
}

/** `maybe`: the text ends before it can be told. */
export function openingAt(text: string, at: number, tools: readonly ToolSpec[]): "yes" | "maybe" | "no" {
  const ahead = text.slice(at, at + reach);
  if (tags.some((tag) => ahead.startsWith(tag))) return "yes";
  if (tags.some((tag) => tag.startsWith(ahead))) return "maybe";
  if (!/^(`{1,2}$|```|[[{]\s*(["{\w]|$))/.test(ahead)) return "no";

  const undecided = ahead.length < reach ? "maybe" : "no";
  if (/^(`{1,2}|```\w*\s*)$/.test(ahead)) return undecided;
  const compact = ahead
    .replace(/^```\w*/, "")
    .replace(/\s+/g, "")
    .replace(/^\[(?=\{)/, "");
  let verdict: "maybe" | "no" = "no";
  for (const { heads, tails } of untaggedOpenings(tools)) {
    for (const head of heads) {
      if (head.startsWith(compact)) verdict = undecided;
      if (!compact.startsWith(head)) continue;
      const rest = compact.slice(head.length);
      if (tails.some((tail) => rest.startsWith(tail))) return "yes";
      if (tails.some((tail) => tail.startsWith(rest))) verdict = undecided;
    }
  }
  return verdict;
}
