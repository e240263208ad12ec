import { fieldsOf } from "../fields.ts";
import { isSameSum, sumsIn } from "../sums.ts";
import type { Evidence } from "./evidence.ts";
import type { Claim } from "./find-claims.ts";

/** Whether the evidence is about the thing that the claim names, and for the sum that it names. */
export function isBacked({ clause, sentence, details }: Claim, evidence: readonly Evidence[]): boolean {
  const nouns = nounsOf(evidence);
  const ids = firstWithAny(idsIn(clause, nouns), idsIn([sentence, ...details].join(" "), nouns).slice(0, 1));
  const isAbout = ({ input, text }: Evidence, id: string): boolean =>
    fieldsOf(input).some(([, value]) => String(value).toLowerCase() === id) || tokensOf(text).includes(id);
  if (!ids.every((id) => evidence.some((one) => isAbout(one, id)))) return false;
  const relevant = evidence.filter((one) => ids.length === 0 || ids.some((id) => isAbout(one, id)));

  const listed = details.filter((line) => /amount/i.test(line)).flatMap((line) => sumsIn(line));
  const claimed = firstWithAny(sumsIn(withoutPrices(clause, nouns)), listed);
  const known = relevant.flatMap(({ amounts }) => amounts);
  if (claimed.length === 0 || known.length === 0) return relevant.length > 0;
  const total = relevant.reduce((sum, { amounts: [first = 0] }) => sum + first, 0);
  return claimed.some((amount) => [...known, total].some((one) => isSameSum(one, amount)));
}

function firstWithAny<Item>(first: Item[], second: Item[]): Item[] {
  return first.length > 0 ? first : second;
}

/** In "your $100 order was partly refunded", the sum says which order it is, and not how much went back. */
function withoutPrices(clause: string, nouns: ReadonlySet<string>): string {
  if (!/\bpart(?:ly|ial|ially)?\b/i.test(clause)) return clause;
  return clause.replace(/[$€£¥][\d,.]+ (\w+)/g, (whole, noun: string) =>
    nouns.has(noun.toLowerCase()) ? noun : whole,
  );
}

/** What the calls' arguments identify: "order" for `orderId`, `order_number` or `order`. */
function nounsOf(evidence: readonly Evidence[]): Set<string> {
  const names = evidence.flatMap(({ input }) => fieldsOf(input).map(([name]) => name.toLowerCase()));
  return new Set(
    names.filter((name) => !/cents|amount/.test(name)).map((name) => name.replace(/_?(id|number)$/, "") || name),
  );
}

/** The ids that follow those nouns, as in "order 12", "order ID: A-7" and "orders 3 and 4", but not "order 2 days ago". */
function idsIn(text: string, nouns: ReadonlySet<string>): string[] {
  const tokens = tokensOf(text).filter((token) => !/^(id|number|no|and)$/.test(token));
  let expects: "one" | "several" | undefined;
  return tokens.filter((token, at) => {
    const isTime = /^(second|minute|hour|day|week|month)s?$/.test(tokens[at + 1] ?? "");
    const isId = expects !== undefined && /^[\w-]*\d[\w-]*$/.test(token) && !isTime;
    if (nouns.has(token)) expects = "one";
    else if (nouns.has(token.replace(/s$/, ""))) expects = "several";
    else if (!isId || expects === "one") expects = undefined;
    return isId;
  });
}

/** A sum such as "$12.00" is one token, so that it is not taken for an id. */
function tokensOf(text: string): string[] {
  return text.toLowerCase().match(/[$€£¥]?[\w-]+(?:\.\d+)?/g) ?? [];
}
