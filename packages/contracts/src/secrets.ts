import type { TextStream } from "./text-filter.ts";

/** Removes configured credentials from whatever is about to be stored or shown. */
export interface Secrets {
  /** Whether text, or JSON text, holds a credential. */
  foundIn(text: string): boolean;
  /** A copy with each credential replaced, in strings at any depth. */
  scrub<T>(value: T): T;
  /** For text that arrives in pieces: holds back what could be the start of a credential. */
  stream(emit: (text: string) => void): TextStream;
}
