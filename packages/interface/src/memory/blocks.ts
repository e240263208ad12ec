import { yieldIfDue } from "@agent/contracts";

export type Heading = { level: number; title: string };

/** The lines from `start` up to `end`, which are one paragraph, heading or piece of fenced code. */
type Span = { start: number; end: number; heading?: Heading };

/** A document is parsed about this many characters at a time, so that a long one does not hold the event loop. */
const windowLength = 20_000;

/** A Markdown document's headings and paragraphs. Fenced code counts as part of a paragraph, whatever it holds. */
export async function blocksOf(document: string, length = windowLength): Promise<(string | Heading)[]> {
  const parse = await spanParser();
  const lines: string[] = [];
  const spans: Span[] = [];
  for (const window of windowsOf(document, length)) {
    // A span that reaches the end of the last window may go on, so it is parsed again. Its first line and its last two
    // tell the parser all that it needs to know of it.
    const open = spans.at(-1)?.end === lines.length ? spans.pop() : undefined;
    const from = open ? Math.max(open.start, lines.length - 3) : lines.length;
    for (const line of window.split(/\r\n?|\n/)) lines.push(line.trimEnd());
    const unread = lines.slice(from);
    if (open && open.start < from) unread[0] = lines[open.start]?.slice(0, windowLength) ?? "";
    for (const { start, end, heading } of parse(unread))
      spans.push({ start: open && start === 0 ? open.start : from + start, end: from + end, heading });
    await yieldIfDue();
  }

  const blocks: (string | Heading)[] = [];
  for (const { start, end, heading } of spans) {
    const text = lines.slice(start, end).join("\n");
    // Several lines above a row of dashes are front matter or a table, and not a heading.
    if (heading && end - start <= 2) blocks.push(heading);
    else blocks.push(lines[start - 1] && typeof blocks.at(-1) === "string" ? `${blocks.pop()}\n${text}` : text);
    await yieldIfDue();
  }
  return blocks;
}

/** Splits a text at the first line break after each `length` characters, and drops those breaks. */
function* windowsOf(text: string, length: number): Generator<string> {
  const lineBreak = /(?<!\r)\n|\r\n?/g;
  for (let at = 0; ; at = lineBreak.lastIndex) {
    lineBreak.lastIndex = at + length;
    const found = lineBreak.exec(text);
    yield text.slice(at, found?.index);
    if (!found) return;
  }
}

async function spanParser(): Promise<(lines: readonly string[]) => Span[]> {
  const { default: MarkdownIt } = await import("markdown-it");
  const markdown = new MarkdownIt("zero").enable(["heading", "lheading", "fence"]).disable("inline");
  return (lines) => {
    // Some keyboards type a no-break or full-width space after the #.
    const tokens = markdown.parse(`${lines.join("\n")}\n`.replace(/#[^\S\n]/g, "# "), {});
    return tokens.flatMap(({ type, tag, map }, at) => {
      if (!map || type === "inline") return [];
      const title = type === "heading_open" ? tokens[at + 1]?.content : undefined;
      return { start: map[0], end: map[1], heading: title ? { level: Number(tag.slice(1)), title } : undefined };
    });
  };
}
