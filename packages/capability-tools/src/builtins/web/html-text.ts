import type { HtmlJob } from "./html-worker.ts";

/** How long the worker thread may take to convert a page. */
export const conversionMs = 5_000;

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
  const { script } = await import("./html-worker.embedded.ts");
  signal.throwIfAborted();
  const worker = new Worker(script, {
    eval: true,
    execArgv: [],
    workerData: { html, base: base.href, marksHeadings } satisfies HtmlJob,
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
