// Load this module with `import()`, so that a program which reads no pages does not load htmlparser2.
import { Tokenizer } from "htmlparser2";

/** Tags that can stand inside a word, so no space takes their place. */
const emphasisTag = /^(b|i|em|strong)$/i;
const codeTag = /^(script|style)$/i;
const ignore = (): void => {};

/**
 * The words of some HTML, without its layout, in time proportional to its length. It uses only the library's tokenizer,
 * because its parser takes quadratic time on deeply nested tags.
 */
export function stripTags(given: string): string {
  // A "<" that no ">" follows is text, as in the search result "Is a<b true?". The tokenizer would drop all after it.
  const tagsEnd = given.lastIndexOf(">") + 1;
  const html = given.slice(0, tagsEnd) + given.slice(tagsEnd).replaceAll("<", "&lt;");
  const pieces: string[] = [];
  let isInCode = false;
  const add = (text: string): void => {
    if (!isInCode) pieces.push(text);
  };
  const onTag = (name: string, opens: boolean): void => {
    if (!emphasisTag.test(name)) add(" ");
    isInCode = opens && codeTag.test(name);
  };
  const tokenizer = new Tokenizer(
    {},
    {
      ontext: (start, end) => add(html.slice(start, end)),
      ontextentity: (codePoint) => add(String.fromCodePoint(codePoint)),
      onopentagname: (start, end) => onTag(html.slice(start, end), true),
      onclosetag: (start, end) => onTag(html.slice(start, end), false),
      oncomment: () => add(" "),
      onattribdata: ignore,
      onattribend: ignore,
      onattribentity: ignore,
      onattribname: ignore,
      oncdata: () => add(" "),
      ondeclaration: () => add(" "),
      onend: ignore,
      onopentagend: ignore,
      onprocessinginstruction: () => add(" "),
      onselfclosingtag: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return pieces.join("").replace(/\s+/g, " ").trim();
}
