// Turns memories and queries into the words that full-text search matches. The databases split text on spaces and stem
// it, so scripts that are written without spaces are split here.
import { foldedCase, withoutAccents } from "@agent/contracts";

const unspaced = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const letter = String.raw`[\p{L}\p{N}\p{M}]`;
const runs = new RegExp(`((?:(?=${letter})[${unspaced}])+)|(?:(?![${unspaced}])${letter})+`, "gu");

const stopWords = new Set(
  "a about am an and any are as at be but by can could d did do does for from had has have he her him his how i if in is it its ll m me my of on or our re s she should so t that the their them there they this to us ve was we were what when where which who why will with would you your".split(
    " ",
  ),
);

/** Each pair of neighbouring characters stands for a word, so a word of two is found without a dictionary. */
function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.map((character, at) => character + (characters[at + 1] ?? ""));
}

/** The words under which a text is indexed. `ORD12345` is also indexed by its number, and `e-mail` also as one word. */
export function indexedWords(given: string): string {
  const text = foldedCase(withoutAccents(given));
  const words = [...text.matchAll(runs)].flatMap(([word, run]) => {
    if (run) return pairsOf(run);
    const parts = word.match(/\d+|\D+/g) ?? [];
    return parts.length === 2 || parts.length === 3 ? [word, ...parts] : word;
  });
  const joined = [...text.matchAll(/(?<!\p{L})(\p{L}{1,3})-(\p{L}{2,})/gu)].map(([, start, end]) => `${start}${end}`);
  return [...words, ...joined].join(" ");
}

/**
 * The terms to search for. Stop words are dropped, unless they look like names or the query has nothing else. A term
 * that ends in `*` matches any pair of characters that starts with it.
 */
export function queryTerms(query: string): string[] {
  const text = withoutAccents(query);
  const all = [...text.matchAll(runs)];
  const isName = ({ 0: word, index }: RegExpExecArray): boolean =>
    /^\p{Lu}./u.test(word) && (word === "US" || /\p{Ll} $/u.test(text.slice(Math.max(0, index - 2), index)));
  const significant = all.filter((found) => !stopWords.has(foldedCase(found[0])) || isName(found));
  const terms = (significant.length > 0 ? significant : all).flatMap(([word, run]) => {
    if (!run) return foldedCase(word);
    const pairs = pairsOf(run);
    // In the index, every character either begins a pair or ends its run and stands alone, so a prefix finds a single
    // one.
    return pairs.length === 1 ? `${run}*` : pairs.slice(0, -1);
  });
  return limitTerms(terms);
}

/**
 * The query's single Chinese characters, since one character can be a word. They are searched for when `queryTerms`
 * found nothing.
 */
export function characterTerms(query: string): string[] {
  const sentences = [...withoutAccents(query).matchAll(runs)].flatMap(([, run = ""]) => (run.length >= 5 ? run : []));
  const characters = sentences
    .join("")
    .match(/(?![我你您他她它们的了是在有不什么吗呢这那哪一个和也就都要会])\p{sc=Han}/gu);
  return limitTerms(characters ?? []).map((character) => `${character}*`);
}

/** At most 32 distinct terms, from the start and the end, which is where a long message usually says what it wants. */
function limitTerms(terms: readonly string[]): string[] {
  const all = [...new Set(terms)];
  return all.length <= 32 ? all : [...all.slice(0, 16), ...all.slice(-16)];
}

/**
 * The words to index where there is no search by prefix, as in PostgreSQL. Each pair of characters is also indexed
 * under the `*` term for its first character.
 */
export function wordsAndStarts(text: string): string[] {
  const start = new RegExp(`^[${unspaced}]`, "u");
  return indexedWords(text)
    .split(" ")
    .flatMap((word) => [word, ...(start.exec(word)?.map((first) => `${first}*`) ?? [])]);
}
