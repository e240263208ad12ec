/** `decodeURIComponent`, but text that is not validly encoded is left as it is. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
