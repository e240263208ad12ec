import { type Message, textOf } from "@agent/contracts";
import { sumsIn } from "../sums.ts";

/** What a conversation has given the model to take a value from. The model's own words are no source. */
export type Sources = { hasId(id: string): boolean; hasAmount(amount: number): boolean };

export function sourcesIn(messages: readonly Message[]): Sources {
  const results = messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
  const said = messages.flatMap(({ role, content }) => (role === "system" || role === "user" ? textOf(content) : []));
  const text = [...said, ...results.map(({ content }) => textOf(content))].join("\n").normalize("NFKC").toLowerCase();
  const numbers = numbersIn(text);
  return {
    hasId: (id) => (/^\d{1,15}$/.test(id) ? numbers.has(Number(id)) : squeezed(text).includes(squeezed(id))),
    hasAmount: (amount) =>
      [amount, amount / 100].some((one) => numbers.has(Math.abs(one))) ||
      sumsIn(text).length > 0 ||
      results.some(({ content, isError }) => !isError && /\d/.test(textOf(content))),
  };
}

/** Only the letters and digits, so that "ab 12" gives the id "AB-12". */
function squeezed(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

const units =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const tens = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const inWords = new RegExp(
  String.raw`\b(?:(${tens.join("|")})(?:[- ](${units.slice(1, 10).join("|")}))?|(${units.join("|")}))\b`,
  "g",
);

/** Every way to read the text's numbers: "1,250" gives 1, 250 and 1250. English words count up to ninety-nine. */
function numbersIn(text: string): Set<number> {
  const written = [/\d+/g, /\d+(?:[,. -]\d+)+/g].flatMap((pattern) => text.match(pattern) ?? []);
  const spelt = [...text.matchAll(inWords)].map(
    ([, ten, unit, alone]) => (ten ? 20 + 10 * tens.indexOf(ten) : 0) + units.indexOf(unit ?? alone ?? "zero"),
  );
  return new Set([...written.flatMap((one) => [Number(one), Number(one.replace(/\D/g, ""))]), ...spelt]);
}
