import { isNamedBy, isRecord, type Json, type KnownResult, parseJson } from "@agent/contracts";
import { fieldsOf } from "../fields.ts";
import { sumsIn } from "../sums.ts";
import type { ClaimFinder } from "./find-claims.ts";

/**
 * A result that shows a tool's work to be done. `text` and the fields of `input` say what it is about, and `amounts`
 * are its sums of money.
 */
export type Evidence = { text: string; input: Json; amounts: number[] };

/** The finished calls to `tool`, and the reads whose results themselves say that its work was done. */
export function evidenceFor(tool: string, finder: ClaimFinder, results: readonly KnownResult[]): Evidence[] {
  return results.flatMap(({ tool: name, input, text, isRead }): Evidence[] => {
    if (isNamedBy([tool], name))
      return [{ text, input, amounts: [...new Set([...amountsInFields(input), ...sumsIn(text)])] }];
    if (!isRead) return [];
    const value = parseJson(text);
    if (typeof value === "object") return inRecords(finder, value, input, []);
    const stated = finder.claimsIn(text);
    return stated.length > 0 ? [{ text, input, amounts: stated.flatMap(({ clause }) => sumsIn(clause)) }] : [];
  });
}

type Field = [name: string, value: unknown];

/**
 * The evidence in a JSON result. Each object counts separately, so one order's refund says nothing about the next
 * order in a list. An object also inherits the ids of those around it, which are in `outer`. A list of bare words is
 * no evidence.
 */
function inRecords(finder: ClaimFinder, value: unknown, input: Json, outer: readonly Field[]): Evidence[] {
  if (Array.isArray(value)) return value.flatMap((item) => inRecords(finder, item, input, outer));
  if (!isRecord(value)) return [];
  const fields = Object.entries(value);
  const plain = fields.filter(([, one]) => !isRecord(one) && !Array.isArray(one));
  const ids = [...outer, ...plain.filter(([name]) => /(?:id|number)$/i.test(name))];
  const stating = plain.filter(([name, one]) => finder.claimsIn(`${name}: ${one}`).length > 0);
  // As in `refund: { status: "processed" }` and `refunded: [{ cents: 900 }]`, where the field's name is part of it.
  const named = fields.filter(([name, one]) =>
    [one].flat().some((inner) => isRecord(inner) && statesUnder(finder, name, inner)),
  );
  const inner = fields.flatMap(([, one]) => inRecords(finder, one, input, ids));
  if (stating.length + named.length === 0) return inner;
  const stated = Object.fromEntries([...stating, ...named]) as Json;
  const text = JSON.stringify(Object.fromEntries([...outer, ...plain, ...named]));
  const amounts = [...amountsInFields(stated), ...sumsIn(JSON.stringify(stated))];
  return [{ text, input: [input, Object.fromEntries(ids) as Json], amounts }, ...inner];
}

function statesUnder(finder: ClaimFinder, name: string, record: Record<string, unknown>): boolean {
  const words = Object.values(record).filter((one) => typeof one === "string" && !finder.hasWord(one));
  return [name, ...words.map((word) => `${name}: ${word}`)].some((text) => finder.claimsIn(text).length > 0);
}

/**
 * The sums of money in named fields, in whole units. A field called `amount` may hold whole units or cents, so it
 * gives both.
 */
function amountsInFields(input: Json): number[] {
  return fieldsOf(input).flatMap(([name, value]) => {
    if (typeof value !== "number") return [];
    if (/^cents|Cents|_cents/.test(name)) return [value / 100];
    return /amount|dollars|euros/i.test(name) ? [value, value / 100] : [];
  });
}
