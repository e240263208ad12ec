// The keys of the search index. A gram is one, two or three characters in a row, so any part of a word can be found in
// any script. Each key is a hash of 30 bits. Two that collide only give a search more runs to look at.

/** The columns of a run that the index also knows it by, so that a filter narrows a search as a word does. */
export type Facets = { session?: string | null; scope?: string | null; user?: string | null; status?: string | null };

const space = 32;

/** From here on, a character is a syllable or a word, so pairs are rare enough and triples would be too many. */
const firstWide = 0x2e80;

function mixed(hash: number, code: number): number {
  const product = Math.imul(hash ^ code, 0x9e3779b1);
  return (product ^ (product >>> 15)) & 0x3fffffff;
}

/** Gives `visit` the key and length of each gram in the text, as often as it occurs. No gram holds a space. */
export function eachGram(text: string, visit: (key: number, length: number) => void): void {
  for (let start = 0; start < text.length; start++) {
    const end = Math.min(start + (text.charCodeAt(start) < firstWide ? 3 : 2), text.length);
    for (let at = start, key = 0x2545f491; at < end && text.charCodeAt(at) !== space; at++) {
      key = mixed(key, text.charCodeAt(at));
      visit(key, at - start + 1);
    }
  }
}

/** Keys that every text which includes the term has: those of its longest grams. */
export function termKeys(term: string): number[] {
  const byLength: number[][] = [];
  eachGram(term, (key, length) => {
    byLength[length] ??= [];
    byLength[length].push(key);
  });
  return byLength.at(-1) ?? [];
}

export function facetKeys(facets: Facets): number[] {
  return (["session", "user", "scope", "status"] as const).flatMap((name) => {
    const value = facets[name];
    if (typeof value !== "string") return [];
    return [...`${name} ${value.toWellFormed()}`].reduce((key, character) => mixed(key, character.charCodeAt(0)), 0);
  });
}
