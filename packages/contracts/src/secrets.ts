import type { TextStream } from "./text-filter.ts";

/** Removes credentials from whatever is about to be stored or shown. */
export interface Secrets {
  /** Whether text, or JSON text, holds a credential. */
  foundIn(text: string): boolean;
  /** A copy with each credential replaced, in strings at any depth. */
  scrub<T>(value: T): T;
  /** For text that arrives in pieces: holds back what could be the start of a credential. */
  stream(emit: (text: string) => void): TextStream;
  /** The same, without the credentials that were fetched for other scopes. Absent if none are ever fetched. */
  within?(scope: string | undefined): Secrets;
}

/** The secrets that apply to what a scope's sessions store and say. */
export function secretsOf(secrets: Secrets, scope: string | undefined): Secrets {
  return secrets.within?.(scope) ?? secrets;
}
