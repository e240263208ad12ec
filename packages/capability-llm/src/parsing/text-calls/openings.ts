import type { ToolSpec } from "@agent/contracts";
import { cached } from "../../cached.ts";
import { wireName } from "../../wire/tool-names.ts";
import { argumentKeys, nameKeys } from "./json-calls.ts";
import { tagFormats } from "./tag-formats.ts";

// Decides where in a text a tool call may begin. The parser and the streaming filter both use this, so the markup of
// any call that is parsed has also been kept out of the stream.

/** How many characters are examined to decide whether a call begins at a position. */
const lookahead = 300;

const tags = tagFormats.flatMap(({ openers }) => openers);

/**
 * The ways in which a call without tags begins, with white space removed: a head followed by one of its tails. A JSON
 * call begins with a declared tool's name, or with a key that can come before the name.
 */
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

/** Whether a call begins at `at`. The answer is `maybe` if the text ends too soon to tell. */
export function openingAt(text: string, at: number, tools: readonly ToolSpec[]): "yes" | "maybe" | "no" {
  const ahead = text.slice(at, at + lookahead);
  if (tags.some((tag) => ahead.startsWith(tag))) return "yes";
  if (tags.some((tag) => tag.startsWith(ahead))) return "maybe";
  if (!/^(`{1,2}$|```|[[{]\s*(["{\w]|$))/.test(ahead)) return "no";

  const undecided = ahead.length < lookahead ? "maybe" : "no";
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
