import type { TextFilter, TextStream } from "@agent/contracts";

export type Rule = {
  /** What to replace. It may look behind by up to three characters. */
  pattern: RegExp;
  /**
   * Matches an end of the text about which it is too early to decide: more text could complete a match of `pattern`
   * there, or spoil one.
   */
  unfinished: RegExp;
  replace(match: string): string;
};

const lookBack = 3;

/**
 * A filter that replaces each match of a rule. When streaming, it holds back only what `unfinished` matches, so
 * ordinary text is not delayed.
 */
export function patternFilter(rule: Rule): TextFilter {
  const pattern = new RegExp(rule.pattern, `${rule.pattern.flags}g`);
  const unfinished = new RegExp(rule.unfinished, `${rule.unfinished.flags}g`);

  /**
   * Replaces the matches that start between `from` and `until`. Returns that part of the text, and the index at which
   * it ends.
   */
  function replaced(text: string, from: number, until: number): [string, number] {
    let [done, at] = ["", from];
    pattern.lastIndex = from;
    for (let match = pattern.exec(text); match && match.index < until; match = pattern.exec(text)) {
      done += text.slice(at, match.index) + rule.replace(match[0]);
      at = pattern.lastIndex;
    }
    return [done + text.slice(at, Math.max(at, until)), Math.max(at, until)];
  }

  return {
    clean: (text) => replaced(text, 0, text.length)[0],
    stream(emit) {
      let [text, from] = ["", 0];
      const release = (until: number): void => {
        const [done, end] = replaced(text, from, until);
        from = Math.min(lookBack, end);
        text = text.slice(end - from);
        if (done !== "") emit(done);
      };
      return {
        push(piece) {
          text += piece;
          unfinished.lastIndex = from;
          const until = unfinished.exec(text)?.index ?? text.length;
          if (until > from) release(until);
        },
        end: () => release(text.length),
      };
    },
  };
}

/** A filter that applies these filters one after the other. */
export function chained(filters: readonly TextFilter[]): TextFilter {
  return {
    clean: (text) => filters.reduce((rest, { clean }) => clean(rest), text),
    stream: (emit) => filters.reduceRight(feeding, { push: emit, end() {} }),
  };
}

/** A stream that passes text through `filter` into `next`, and ends both. */
function feeding(next: TextStream, filter: TextFilter): TextStream {
  const own = filter.stream(next.push);
  const end = (): void => {
    own.end();
    next.end();
  };
  return { push: own.push, end };
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** A pattern that matches any prefix of these texts, including the whole of one. */
export function startsOf(texts: readonly string[]): string {
  const starts = texts.flatMap((text) => [...text].map((_, at, all) => all.slice(0, at + 1).join("")));
  return [...new Set(starts)].map(escapeRegExp).join("|");
}
