// The program of a worker thread, which converts one page to text. Other modules may import only its types. It posts no
// message for a page that is nested too deeply, or whose text would be far longer than its HTML.
import { parentPort, workerData } from "node:worker_threads";
import { convert, type FormatCallback, type FormatOptions, type SelectorDefinition } from "html-to-text";

export type HtmlJob = { html: string; base: string; marksHeadings: boolean };

const { html, base, marksHeadings }: HtmlJob = workerData;
const tooDeep = "\0";
const longest = 2 * html.length + 100_000;
let linkRoom = longest / 2;

const formatters: Record<string, FormatCallback> = {
  link(element, walk, builder) {
    walk(element.children, builder);
    const { href = "#" } = element.attribs;
    if (linkRoom <= 0 || href.startsWith("#") || !URL.canParse(href, base)) return;
    const target = new URL(href, base).href;
    linkRoom -= target.length;
    if (/^(https?|mailto):/.test(target)) builder.addInline(` [${target}]`);
  },
  cell(element, walk, builder) {
    walk(element.children, builder);
    let { next }: Sibling = element;
    while (next && next.name !== "td" && next.name !== "th") next = next.next;
    if (next) builder.addInline(" | ");
  },
  marked(element, walk, builder) {
    builder.openBlock({ leadingLineBreaks: 2 });
    builder.addInline(`${"#".repeat(Number(element.name?.[1]))} `);
    walk(element.children, builder);
    builder.closeBlock({ trailingLineBreaks: 2 });
  },
  picture(element, _, builder) {
    if (element.attribs.alt) builder.addInline(` ${element.attribs.alt} `);
  },
};

/** The library's types leave out a node's `next`. */
type Sibling = { name?: string; next?: Sibling };

const each = (names: string, format: string, options?: FormatOptions): SelectorDefinition[] =>
  names.split(" ").map((selector) => ({ selector, format, options }));
const selectors = [
  ...each("script style template svg", "skip"),
  ...each("title tr dt dd figcaption summary", "block", { leadingLineBreaks: 1, trailingLineBreaks: 1 }),
  ...each("h1 h2 h3 h4 h5 h6", marksHeadings ? "marked" : "heading", { uppercase: false, leadingLineBreaks: 2 }),
  ...each("td th", "cell"),
  ...each("a", "link"),
  ...each("img", "picture"),
];
const limits = { maxDepth: 150, ellipsis: tooDeep, maxInputLength: html.length };
const text = convert(html, { wordwrap: false, baseElements: { selectors: [] }, formatters, selectors, limits });
if (!text.includes(tooDeep) && text.length <= longest) parentPort?.postMessage(text);
