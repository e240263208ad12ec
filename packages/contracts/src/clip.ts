/** `text.slice`, but never through the middle of a character. A character that the start cuts is left out, and so is one that the end cuts. */
export function sliceWhole(text: string, start: number, end: number): string {
  const isInside = (at: number): boolean => (text.codePointAt(at - 1) ?? 0) > 0xffff;
  return text.slice(isInside(start) ? start + 1 : start, isInside(end) ? end - 1 : end);
}

/** At most about `length` characters, with a mark if there were more. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${sliceWhole(text, 0, length)}…`;
}
