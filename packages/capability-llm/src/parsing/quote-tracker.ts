/**
 * Tells whether a position in `text` lies in Markdown code or a block quote. Positions must be asked in increasing
 * order, so that the text is read only once. `skipTo` ignores the marks before a position.
 */
export function quoteTracker(text: string): { at(index: number): boolean; skipTo(index: number): void } {
  const marks = /`+|~{3,}|\n|(?<=^ {0,3})>|^(?: {4}|\t)/gm;
  let mark = marks.exec(text);
  let open: string | undefined;
  let quotedLine = false;
  return {
    at(index) {
      for (; mark && mark.index < index; mark = marks.exec(text)) {
        const [token] = mark;
        if (token === "\n") {
          quotedLine = false;
          if (open !== undefined && open.length < 3) open = undefined;
        } else if (!/[`~]/.test(token)) quotedLine = true;
        else if (open === undefined) open = token;
        else if (token.startsWith(open)) open = undefined;
      }
      return open !== undefined || quotedLine;
    },
    skipTo(index) {
      while (mark && mark.index < index) mark = marks.exec(text);
    },
  };
}
