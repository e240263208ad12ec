/** Like `text.slice`, but leaves out a character such as an emoji if `start` or `end` falls in the middle of it. */
export function sliceWhole(text: string, start: number, end: number): string {
  const isInside = (at: number): boolean => (text.codePointAt(at - 1) ?? 0) > 0xffff;
  return text.slice(isInside(start) ? start + 1 : start, isInside(end) ? end - 1 : end);
}

/** The first `length` characters of the text, followed by "…" if there were more. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${sliceWhole(text, 0, length)}…`;
}
