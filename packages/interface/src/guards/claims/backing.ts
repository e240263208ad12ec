import { isNamedBy, type Json, type KnownResult } from "@agent/contracts";
import { fieldsOf } from "../fields.ts";
import { hasWrongConversion, isSameSum, sumsIn } from "../sums.ts";
import type { Claim, ClaimFinder } from "./find-claims.ts";

/** A result that shows a tool's work to be done. `text` is all of it, and `amounts` are the sums of money that it is about. */
type Evidence = { text: string; input: Json; amounts: number[] };

/** The finished calls to `tool`, and the reads whose results themselves say that its work was done. */
export function evidenceFor(tool: string, finder: ClaimFinder, results: readonly KnownResult[]): Evidence[] {
  return results.flatMap(({ tool: name, input, text, isRead }): Evidence[] => {
    if (isNamedBy([tool], name))
      return [{ text, input, amounts: [...new Set([...amountsInFields(input), ...sumsIn(text)])] }];
    const stated = isRead ? finder.claimsIn(text) : [];
    return stated.length > 0 ? [{ text, input, amounts: stated.flatMap(({ clause }) => sumsIn(clause)) }] : [];
  });
}

/** Whether the evidence is about the thing that the claim names, and for the sum that it names. */
export function isBacked({ clause, sentence }: Claim, evidence: readonly Evidence[]): boolean {
  if (hasWrongConversion(sentence)) return false;
  const nouns = nounsOf(evidence);
  const inClause = idsIn(clause, nouns);
  const ids = inClause.length > 0 ? inClause : idsIn(sentence, nouns).slice(0, 1);
  const isAbout = ({ input, text }: Evidence, id: string): boolean =>
    fieldsOf(input).some(([, value]) => String(value).toLowerCase() === id) || tokensOf(text).includes(id);
  if (!ids.every((id) => evidence.some((one) => isAbout(one, id)))) return false;
  const relevant = evidence.filter((one) => ids.length === 0 || ids.some((id) => isAbout(one, id)));

  const [claimed, known] = [sumsIn(clause), relevant.flatMap(({ amounts }) => amounts)];
  if (claimed.length === 0 || known.length === 0) return relevant.length > 0;
  const total = relevant.reduce((sum, { amounts: [first = 0] }) => sum + first, 0);
  return claimed.some((amount) => [...known, total].some((one) => isSameSum(one, amount)));
}

/** A field called `amount` may be in either unit. */
function amountsInFields(input: Json): number[] {
  return fieldsOf(input).flatMap(([name, value]) => {
    if (typeof value !== "number") return [];
    return /^cents|Cents|_cents/.test(name)
      ? [value / 100]
      : /amount|dollars|euros/i.test(name)
        ? [value, value / 100]
        : [];
  });
}

/** What the calls' arguments identify: "order" for `orderId`, `order_number` or `order`. */
function nounsOf(evidence: readonly Evidence[]): Set<string> {
  const names = evidence.flatMap(({ input }) => fieldsOf(input).map(([name]) => name.toLowerCase()));
  return new Set(names.filter((name) => !/cents|amount/.test(name)).map((name) => name.replace(/_?(id|number)$/, "")));
}

/** The ids that follow those nouns, as in "order 12", "order ID: A-7" and "order #3". */
function idsIn(text: string, nouns: ReadonlySet<string>): string[] {
  const tokens = tokensOf(text).filter((token) => !/^(id|number|no)$/.test(token));
  return tokens.filter((token, at) => /^[\w-]*\d[\w-]*$/.test(token) && nouns.has(tokens[at - 1] ?? ""));
}

/** A sum such as "$12.00" is one token, so that it is not taken for an id. */
function tokensOf(text: string): string[] {
  return text.toLowerCase().match(/[$€£¥]?[\w-]+(?:\.\d+)?/g) ?? [];
}
