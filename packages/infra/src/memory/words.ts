// What full-text search goes by. SQLite splits on spaces and stems, so scripts that have no spaces are split here.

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

function runsIn(text: string): RegExpExecArray[] {
  return [...text.normalize("NFKC").toLowerCase().matchAll(runs)];
}

export function indexedWords(text: string): string {
  return runsIn(text)
    .flatMap(([word, run]) => (run ? pairsOf(run) : word))
    .join(" ");
}

/** Quoted, so that nothing in a query is syntax. Common words count only if there are no others. */
export function queryTerms(query: string): string[] {
  const all = runsIn(query);
  const telling = all.filter(([word]) => !stopWords.has(word));
  const terms = (telling.length > 0 ? telling : all).flatMap(([word, run]) => {
    if (!run) return `"${word}"`;
    const pairs = pairsOf(run);
    // Every character begins a pair, or ends its run and stands alone.
    return pairs.length === 1 ? `"${run}"*` : pairs.slice(0, -1).map((pair) => `"${pair}"`);
  });
  return [...new Set(terms)];
}
