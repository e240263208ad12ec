import { shortestSecret } from "./known-secrets.ts";

/** It bounds what one place in a text can cost, however the strings and the text are chosen. */
const longestString = 128;

/** The value in pieces that a `StringSet` takes. They overlap, so where the whole value is found they form one range. */
export function piecesOf(value: string): string[] {
  const pieces = [value.slice(-longestString)];
  for (let at = 0; at + longestString < value.length; at += longestString - 1)
    pieces.push(value.slice(at, at + longestString));
  return pieces;
}

/**
 * Strings to search text for, none shorter than `shortestSecret` or longer than `piecesOf` gives. The time of a search
 * hardly depends on how many there are: a rolling hash finds the places where one may start, and a binary search says
 * which.
 */
export class StringSet {
  readonly #sorted: string[] = [];
  /** By the hash of their first characters, how many strings start so. */
  readonly #starts = new Map<number, number>();

  /** A string that is added twice must be deleted twice. */
  add(value: string): void {
    this.#sorted.splice(this.#countUpTo(value), 0, value);
    const start = hashOfStart(value);
    this.#starts.set(start, (this.#starts.get(start) ?? 0) + 1);
  }

  /** Deletes a string that was added. */
  delete(value: string): void {
    this.#sorted.splice(this.#countUpTo(value) - 1, 1);
    const start = hashOfStart(value);
    const left = (this.#starts.get(start) ?? 0) - 1;
    if (left > 0) this.#starts.set(start, left);
    else this.#starts.delete(start);
  }

  /** The stretches of the text that the strings cover, in order. Those that overlap are joined. */
  rangesIn(text: string): [start: number, end: number][] {
    const ranges: [number, number][] = [];
    if (this.#sorted.length === 0) return ranges;
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = rolled(hash, text.charCodeAt(at));
      if (!this.#starts.has(hash >> 2)) continue;
      const start = at + 1 - shortestSecret;
      const end = start < 0 ? start : start + this.#longestAtStart(text.slice(start, start + longestString));
      const last = ranges.at(-1);
      if (end === start) continue;
      if (last && start < last[1]) last[1] = Math.max(last[1], end);
      else ranges.push([start, end]);
    }
    return ranges;
  }

  /** Where the first string may start that more text could complete. It is the text's length if there is none. */
  firstUnfinishedIn(text: string): number {
    let at = Math.max(0, text.length - longestString);
    while (at < text.length && !this.#startsAnother(text.slice(at))) at++;
    return at;
  }

  #startsAnother(text: string): boolean {
    return this.#sorted[this.#countUpTo(text)]?.startsWith(text) ?? false;
  }

  /** The length of the longest string that the text starts with, or 0. */
  #longestAtStart(text: string): number {
    for (let rest = text; rest.length >= shortestSecret; ) {
      const before = this.#sorted[this.#countUpTo(rest) - 1];
      if (before === undefined) break;
      if (rest.startsWith(before)) return before.length;
      // Any string that the text starts with sorts before this one, and so lies within what the two share.
      let shared = 0;
      while (before[shared] === rest[shared]) shared++;
      rest = rest.slice(0, shared);
    }
    return 0;
  }

  /** How many of the strings sort before this text, or equal it. */
  #countUpTo(text: string): number {
    let [low, high] = [0, this.#sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#sorted[middle] as string) <= text) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** Each character is shifted out of the 32 bits after `shortestSecret` more have come. */
function rolled(hash: number, code: number): number {
  return (hash << (32 / shortestSecret)) ^ Math.imul(code, 0x9e3779b1);
}

/** It is cut to 30 bits, which the engine keeps as a small integer. */
function hashOfStart(value: string): number {
  let hash = 0;
  for (let at = 0; at < shortestSecret; at++) hash = rolled(hash, value.charCodeAt(at));
  return hash >> 2;
}
