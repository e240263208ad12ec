/** "1.250,50" or "1,250.50". */
const number = String.raw`\d{1,15}(?:(?:\.\d{3}){0,4},\d{2}(?!\d)|(?:,\d{3}){0,4}(?:\.\d{1,4})?)`;
const money = new RegExp(
  String.raw`(?:[$€£¥]|\b(?:USD|EUR|GBP)) ?(${number})|\b(${number}) ?(?:(cents?)\b|(?:dollars?|euros?|pounds?|USD|EUR|GBP)\b|€)`,
  "gi",
);

type Sum = { amount: number; isInCents: boolean; start: number; end: number };

function findSums(text: string): Sum[] {
  return [...text.matchAll(money)].map(({ 0: whole, 1: before, 2: after, 3: cents, index }) => ({
    amount: numberIn(before ?? after ?? "") / (cents ? 100 : 1),
    isInCents: cents !== undefined,
    start: index,
    end: index + whole.length,
  }));
}

function numberIn(digits: string): number {
  return Number(/,\d\d$/.test(digits) ? digits.replaceAll(".", "").replace(",", ".") : digits.replaceAll(",", ""));
}

/** The sums of money in a text, in whole units: 4.5 for "$4.50" and for "450 cents". */
export function sumsIn(text: string): number[] {
  return findSums(text).map(({ amount }) => amount);
}

export function isSameSum(one: number, other: number): boolean {
  return Math.abs(one - other) < 0.005;
}

const restating = /^\s?[(,]?\s?(?:or|that is|which is|i\.e\.|equal to|equivalent to|=),?\s?$/i;

/** Whether a sum is said again in the other unit, wrongly, as in "900 cents (or $90)". */
export function hasWrongConversion(text: string): boolean {
  return findSums(text).some((sum, at, sums) => {
    const next = sums[at + 1];
    if (!next || next.isInCents === sum.isInCents) return false;
    const between = text.slice(sum.end, next.start);
    const isRestated = restating.test(between) || (between.trim() === "(" && text[next.end] === ")");
    return isRestated && !isSameSum(sum.amount, next.amount);
  });
}
