// The index of one block of runs: for each key, the places in the block of the runs that have it. Keys are spread over
// buckets, and a bucket is stored as one text. Each of its lines holds a key, a space and that key's places.
import { eachGram, type Facets, facetKeys } from "./grams.ts";

export const buckets = 512;

/** Bounds the memory that one block's index takes while it is built. A place counts 1, and a key `keyCost`. */
const [mostCost, keyCost] = [5_000_000, 16];

export function bucketOf(key: number): number {
  return key % buckets;
}

/** Rising places as text. Each character gives the distance from the place before, so most take one byte. */
export function encodePlaces(places: readonly number[]): string {
  return String.fromCharCode(...places.map((place, at) => 32 + place - (places[at - 1] ?? -1)));
}

export function decodePlaces(text: string): number[] {
  const places: number[] = [];
  for (let at = 0, place = -1; at < text.length; at++) {
    place += text.charCodeAt(at) - 32;
    places.push(place);
  }
  return places;
}

/** The places of the runs that have this key, given the text of its bucket. */
export function placesIn(bucket: string, key: number): number[] {
  const heading = `\n${key.toString(36)} `;
  const start = bucket.indexOf(heading);
  return start < 0 ? [] : decodePlaces(bucket.slice(start + heading.length, bucket.indexOf("\n", start + 1)));
}

/** Gathers a block's index. Add its runs in the order of their places. */
export class Postings {
  /** The places of the runs that are not indexed, which every search must look at. */
  readonly leftOut: number[] = [];
  readonly #buckets = Array.from({ length: buckets }, () => new Map<number, number[]>());
  #cost = 0;

  /** `text` is undefined if it is too long to index. */
  add(place: number, text: string | undefined, facets: Facets): void {
    if (text === undefined || this.#cost > mostCost) {
      this.leftOut.push(place);
      return;
    }
    for (const key of facetKeys(facets)) this.#post(key, place);
    eachGram(text, (key) => this.#post(key, place));
  }

  bucketText(bucket: number): string {
    let text = "\n";
    for (const [key, places] of this.#buckets[bucket] ?? []) text += `${key.toString(36)} ${encodePlaces(places)}\n`;
    return text;
  }

  #post(key: number, place: number): void {
    const bucket = this.#buckets[bucketOf(key)] as Map<number, number[]>;
    const places = bucket.get(key);
    if (places?.[places.length - 1] === place) return;
    if (places) places.push(place);
    else bucket.set(key, [place]);
    this.#cost += places ? 1 : keyCost;
  }
}
