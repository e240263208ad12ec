import { isRecord, messageOf, parseJson } from "@agent/contracts";
import { fieldOf } from "./fields.ts";
import type { Row, Rows } from "./rows.ts";

const advice = 'Write each task as an object, as in {"input": "Where is order 7?"}.';

export function jsonLinesRows(text: string): Rows {
  const found: Rows = { rows: [], problems: [] };
  for (const [at, written] of text.split("\n").entries()) {
    if (/^\s*(#|\/\/|$)/.test(written)) continue;
    const value = parseJson(written.trim().replace(/,$/, ""));
    if (isRecord(value)) found.rows.push({ line: at + 1, fields: Object.entries(value) });
    else
      found.problems.push({
        line: at + 1,
        message: `it is not ${value === undefined ? "valid JSON" : "an object"}. ${advice}`,
      });
  }
  return found;
}

/** A list of tasks, or `tasks` beside `defaults`. JSON is read here too, since this parser knows each item's line. */
export async function yamlRows(text: string): Promise<Rows> {
  const { isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments, visit } = await import("yaml");
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  const found: Rows = { rows: [], problems: [] };
  for (const document of parseAllDocuments(text, { lineCounter, prettyErrors: false, merge: true })) {
    const [error] = document.errors;
    if (error) {
      const message = `${error.message.split(": ")[0]}. Check the indentation, and quote text that holds ": ".`;
      found.problems.push({ line: lineAt(error.pos[0]), message });
      continue;
    }
    // An answer of 49.00 or 007 is text, and must stay as it was written.
    visit(document, {
      Pair(_, { key, value }) {
        if (/^(tasks|defaults)$/i.test(String(key))) return undefined;
        const isText = /^(id|input|scope|user|contains|excludes|equals|matches)$/.test(fieldOf(String(key)) ?? "");
        for (const one of !isText ? [] : isSeq(value) ? value.items : [value])
          if (isScalar(one) && typeof one.value === "number") one.value = one.source;
        return visit.SKIP;
      },
    });
    const rowOf = (node: unknown): Row | undefined => {
      const line = lineAt(isNode(node) ? node.range?.[0] : 0);
      try {
        const value: unknown = isNode(node) ? node.toJS(document, { maxAliasCount: 10_000 }) : node;
        if (isRecord(value)) return { line, fields: Object.entries(value) };
        if (value !== null) found.problems.push({ line, message: `it is not an object. ${advice}` });
      } catch (cause) {
        found.problems.push({ line, message: `${messageOf(cause)}. Check its anchors.` });
      }
      return undefined;
    };
    const top = document.contents;
    const part = (name: string): unknown =>
      isMap(top) ? top.items.find(({ key }) => String(key).toLowerCase() === name)?.value : undefined;
    const list = part("tasks") ?? top;
    if (part("defaults")) found.defaults = rowOf(part("defaults"));
    for (const item of isSeq(list) ? list.items : [list]) {
      const row = rowOf(item);
      if (row) found.rows.push(row);
    }
  }
  return found;
}
