import { pathToFileURL } from "node:url";
import { installedPath } from "../../installed.ts";

/** How long the worker thread may take to convert a page. */
export const conversionMs = 5_000;

// The worker thread's program. It is source text rather than a file, so that it survives bundling. It posts no message
// for a page that is nested too deeply, or whose text would be far longer than its HTML.
const converter = `
import("node:worker_threads").then(async ({ parentPort, workerData: { library, html, base, marksHeadings } }) => {
  const { convert } = await import(library);
  const tooDeep = "\\0";
  const longest = 2 * html.length + 100000;
  let linkRoom = longest / 2;
  const formatters = {
    link(element, walk, builder) {
      walk(element.children, builder);
      const { href = "#" } = element.attribs;
      if (linkRoom <= 0 || href.startsWith("#") || !URL.canParse(href, base)) return;
      const target = new URL(href, base).href;
      linkRoom -= target.length;
      if (/^(https?|mailto):/.test(target)) builder.addInline(" [" + target + "]");
    },
    cell(element, walk, builder) {
      walk(element.children, builder);
      let next = element.next;
      while (next && next.name !== "td" && next.name !== "th") next = next.next;
      if (next) builder.addInline(" | ");
    },
    marked(element, walk, builder) {
      builder.openBlock({ leadingLineBreaks: 2 });
      builder.addInline("#".repeat(element.name[1]) + " ");
      walk(element.children, builder);
      builder.closeBlock({ trailingLineBreaks: 2 });
    },
    picture(element, walk, builder) {
      if (element.attribs.alt) builder.addInline(" " + element.attribs.alt + " ");
    },
  };
  const each = (names, format, options) => names.split(" ").map((selector) => ({ selector, format, options }));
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
  if (!text.includes(tooDeep) && text.length <= longest) parentPort.postMessage(text);
});`;

/**
 * Converts a page to text, with its links made absolute. Parsing can take quadratic time, so it runs on a thread that
 * can be stopped. If the page is too deep or too slow to convert, only its words are returned, without layout or links.
 * With `marksHeadings`, headings are written as in Markdown.
 */
export async function htmlText(
  html: string,
  base: URL,
  signal: AbortSignal,
  { marksHeadings = false } = {},
): Promise<string> {
  const { Worker } = await import("node:worker_threads");
  signal.throwIfAborted();
  const library = pathToFileURL(installedPath("html-to-text")).href;
  const worker = new Worker(converter, {
    eval: true,
    execArgv: [],
    workerData: { library, html, base: base.href, marksHeadings },
  });
  const stop = (): void => void worker.terminate();
  const timer = setTimeout(stop, conversionMs);
  signal.addEventListener("abort", stop);
  const text = await new Promise<string | undefined>((resolve) => {
    worker.on("message", resolve);
    for (const event of ["error", "exit"]) worker.on(event, () => resolve(undefined));
  });
  clearTimeout(timer);
  signal.removeEventListener("abort", stop);
  await worker.terminate();
  signal.throwIfAborted();
  return text?.trim() ?? (await import("./strip-tags.ts")).stripTags(html);
}
