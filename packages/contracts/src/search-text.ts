// How texts are compared in a search. Stores keep text in this form, so a change here needs a migration that has it made again.

/** Accents of the Latin, Greek and Cyrillic scripts, and the vowel points of Hebrew and Arabic. Other marks change a word. */
const accents = /(?=\p{M})[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670]/gu;

/** Plain spellings of the letters that Unicode normalisation does not decompose. */
const plain: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ς: "σ" };

/** What a reader cannot see, such as a soft hyphen, and the stroke that stretches an Arabic word. */
const unseen = /[\p{Default_Ignorable_Code_Point}\u0640]/gu;

export function withoutAccents(text: string): string {
  return text.normalize("NFKD").replace(accents, "").normalize("NFC");
}

export function foldedCase(text: string): string {
  return text.toLowerCase().replace(/[ßæœøłđðıς]/g, (character) => plain[character] ?? character);
}

/**
 * The text without differences of case, accents or width. Quotes and dashes are those of a plain keyboard, since phones
 * type others. Control characters become spaces, so every database can store the result.
 */
export function searchable(text: string): string {
  if (/^[ -~\n]*$/.test(text)) return text.toLowerCase().replaceAll("\n", " ");
  return foldedCase(withoutAccents(text.toWellFormed().replace(unseen, "")))
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[‐‒–—−]/g, "-")
    .replace(/[\s\p{Cc}]/gu, " ");
}

/** The parts of a query between its spaces, longest first. A text matches if its `searchable` form includes them all. */
export function searchTerms(query: string): string[] {
  const terms = new Set(searchable(query).split(" "));
  return [...terms].filter((term) => term !== "").sort((a, b) => b.length - a.length);
}
