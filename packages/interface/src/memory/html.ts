import { htmlText } from "@agent/capability-tools";

export function isHtmlName(name: string): boolean {
  return /\.x?html?$/i.test(name);
}

/** Relative links in a document lead nowhere, and are dropped. */
const noBase = new URL("file:///");

/**
 * The document as text with Markdown headings, if it is HTML, and otherwise as it is. An HTML name alone does not
 * decide, since the caller may have converted the page already.
 */
export async function withoutHtml(document: string, source: string): Promise<string> {
  const isPage = /^\s*<(!doctype html|html)\b/i.test(document);
  const isHtml = isPage || (isHtmlName(source) && /<(\/[a-z]\w*|p|br ?\/?|li)>|&#?\w+;/i.test(document));
  return isHtml ? htmlText(document, noBase, new AbortController().signal, { marksHeadings: true }) : document;
}
