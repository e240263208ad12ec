import type { TextStream } from "@agent/contracts";
import { type WordList, wordList } from "@agent/infra";
import { sumsIn } from "../sums.ts";

// Finds where a text says that something has been done. A listed word is a claim unless the words around it deny it,
// promise it, suppose it or ask about it. Those words are English.

/** A clause that makes a claim, its sentence, and the lines such as "- Amount: $6" that follow that. */
export type Claim = { clause: string; sentence: string; details: string[] };

const sentenceEnd = /(?<=[.!?])\s+|(?<=[。！？])|\n+/;
/** Where a clause ends. Lists such as "approved and processed" and "orders 3, 4 and 5" are not split. */
const clauseEnd =
  /(?!(?<=\d),\s+(?:and )?#?\d)[,;](?:\s+|(?="))|\s[-–—]\s|[—–]|\b(?:but|so|because|however|although|though|since|which)\b|\band\b(?!(?<=ed and) (?:\w+ly )?\w+ed\b|(?<=\d,? and) #?\d)/i;
/**
 * An insertion between commas, as in "Your refund, totalling $60, has been processed". It is part of the clause around
 * it.
 */
const insertion = /, (?:which |however)?([^,]{0,80}),(?= (?:has|have|was|were|is|are|been|be)\b)/gi;
const detail = /^\s*(?:[-•]\s*)?[\w ]{1,30}:\s*\S/;
const mostDetails = 6;

/** How many characters before a listed word are searched for what denies or softens it. */
const reach = 200;

/** What may stand between "not" or "will" and the word, as in "has not yet been shipped or refunded". */
const fillers = String.raw`(?:\s+(?:yet|be|been|being|get|gets|got|have|has|had|already|also|now|then|soon|still|just|ever|it|them|you|your|this|that|the|an?|any|\w+ly|\w+ n?or|\w+ed and)){0,6}\s*$`;
const denied = new RegExp(String.raw`(?:\b(?:not|never|cannot|nor|neither|without)|n't|\b(?:un|non)-)${fillers}`, "i");
const promised = new RegExp(
  String.raw`(?:\b(?:will|would|can|could|may|might|should|shall|must|to)|'ll|'d)${fillers}`,
  "i",
);
const ofNothing = /(?:^\W*|\b(?:that|is|was|are|were|been|have|has)\s+)(?:no|none|nothing|neither)\b/i;
const doubted =
  /(?:\bnot|n't|\bcannot|\bunable to)(?: \w+){0,2} (?:confirm|see|find|think|believe|say|show|know|tell|verify|sure|appear|seem|look)\b|(?<!\bas )\byou (?:said|say|mentioned|wrote|think|believe)\b/i;
const supposed =
  /\b(?:if|once|whether|until|unless|before|as soon as|(?:when|after(?! \w+ing\b))(?= .*\b(?:is|are|has|have|gets?)\b))\b/i;
/**
 * An indirect question, as in "I can check what has been refunded". With a sum beside it, it is an answer, and so a
 * claim.
 */
const askedAbout = /\b(?:what|how much)(?:\s+(?:has|have|had|was|were|is|been|already)){1,3}\s*$/i;
const pleasantry = /\bno (?:problem|worries|need to worry)\b|\bif you (?:check|look)\b|\bnot only\b|\bonce again\b/gi;
/**
 * A general rule, such as "damaged items are refunded" or "a refund is usually processed in a day". It claims nothing
 * about one case.
 */
const asRule =
  /\b(?:is|are) (?:typically|usually|normally|generally|always|only)\s*$|^\W*(?:an?|each|every|any)\b.*\bis(?: \w+ly)?\s*$|^(?!.*(?:\d|\b(?:your|the|these|those|they|both|all|you)\b)).*\w.*\bare(?: \w+ly)?\s*$/i;
/** A field whose value denies the word, as in `"refunded": false` and "Refunded: $0.00". */
const saysNo = /^\W{0,3}(?:\w+\W{0,2})?[:=]\s*"?(?:false|null|no|none|[$€£]?0(?:\.0+)?(?![.,]?\d))(?!\w)/i;

export type ClaimFinder = {
  /** Whether the text has a listed word at all, be it in a claim or not. */
  hasWord(text: string): boolean;
  claimsIn(text: string): Claim[];
  /** Lets text through sentence by sentence. From the first that has a listed word, the rest waits for `end`. */
  stream(emit: (text: string) => void): TextStream;
};

/** The pieces of a phrase on each side of a `*`, each with its alternatives on each side of a `|`. */
export function piecesOf(phrase: string): string[][] {
  const alternatives = (piece: string): string[] => piece.split("|").flatMap((words) => words.trim() || []);
  return phrase
    .split("*")
    .map(alternatives)
    .filter((piece) => piece.length > 0);
}

/** In a phrase, `*` stands for any text within one clause. */
export function claimFinder(words: readonly string[]): ClaimFinder {
  const phrases = words.map((phrase) => piecesOf(phrase).map((piece) => wordList([...piece, ...piece.map(asProse)])));
  const hasWord = (text: string): boolean => phrases.some((pieces) => pieces.every(({ find }) => find(asProse(text))));
  return {
    hasWord,
    claimsIn: (text) =>
      asProse(text)
        .split(sentenceEnd)
        .flatMap((sentence, at, sentences) =>
          clausesOf(sentence)
            .filter((clause) => phrases.some((pieces) => asserts(clause, pieces)) && !isVoid(clause))
            .map((clause) => ({ clause, sentence, details: detailsAfter(sentences, at) })),
        ),
    stream(emit) {
      let held = "";
      let isHolding = false;
      return {
        push(text) {
          held += text;
          const sentences = isHolding
            ? undefined
            : /^.*(?:[.!?]\s|[。！？\n])/s.exec(held.slice(-text.length - 1))?.[0];
          if (sentences === undefined) return;
          const whole = held.slice(0, Math.max(0, held.length - text.length - 1) + sentences.length);
          isHolding = hasWord(whole);
          if (isHolding) return;
          held = held.slice(whole.length);
          emit(whole);
        },
        end: () => emit(held),
      };
    },
  };
}

/**
 * Whether a clause claims nothing because it is a question, or its sums are all zero, as in "$0.00 has been refunded".
 */
function isVoid(clause: string): boolean {
  const sums = sumsIn(clause);
  return /[?？]\W*$/.test(clause.slice(-10)) || (sums.length > 0 && sums.every((sum) => sum === 0));
}

function detailsAfter(sentences: readonly string[], at: number): string[] {
  const next = sentences.slice(at + 1, at + 1 + mostDetails);
  const end = next.findIndex((line) => !detail.test(line));
  return end === -1 ? next : next.slice(0, end);
}

/** Splits a sentence into clauses. Text in parentheses is a clause of its own, and does not end the one around it. */
function clausesOf(sentence: string): string[] {
  const aside = /\s?\([^()]*\)/g;
  const main = sentence.replace(aside, "").replace(insertion, " $1");
  return [main, ...(sentence.match(aside) ?? [])].flatMap((part) => part.split(clauseEnd));
}

/** Turns names such as `not_refunded` and `refundedAt` into words, and removes Markdown's stars. */
function asProse(text: string): string {
  return text
    .replace(/(?<=[a-z])(?=[A-Z])|_/g, " ")
    .replaceAll("*", "")
    .replace(/[‘’ʼ]/g, "'");
}

/** Whether the clause has each piece of a phrase, in order, and the words around none of them deny or soften it. */
function asserts(clause: string, pieces: readonly WordList[]): boolean {
  let from = 0;
  return pieces.every((piece) => {
    const found = piece.findAll(clause).find(({ start, end }) => {
      const before = clause.slice(Math.max(0, start - reach), start).replace(pleasantry, "");
      const isSoftened = [denied, promised, ofNothing, doubted, supposed, asRule].some((pattern) =>
        pattern.test(before),
      );
      const isAsked = askedAbout.test(before) && sumsIn(before + clause.slice(end, end + reach)).length === 0;
      return start >= from && !isSoftened && !isAsked && !saysNo.test(clause.slice(end, end + 40));
    });
    from = found?.end ?? from;
    return found !== undefined;
  });
}
