import { sliceWhole } from "@agent/contracts";

const longestChunk = 1_000;
const longestPath = 300;

/** Where a long paragraph is split, best first: between lines, sentences, then words. */
const breaks = [/\n/g, /[.!?]\s|[。！？；]/g, /\s|[，、]/g];

/** A text or Markdown document in pieces that can be found and read alone. Each begins with the headings above it. */
export function chunksOf(document: string): string[] {
  const chunks: string[] = [];
  const headings: { level: number; title: string; isUsed?: boolean }[] = [];
  let body = "";
  const flush = (): void => {
    const path = sliceWhole(pathOf(headings), 0, longestPath);
    chunks.push([path, body].filter(Boolean).join("\n"));
    for (const heading of headings) heading.isUsed = true;
    body = "";
  };
  const endSection = (level: number): void => {
    const last = headings.at(-1);
    // A heading with nothing under it may be all that there is to say.
    if (body !== "" || (last && !last.isUsed && last.level >= level)) flush();
    while ((headings.at(-1)?.level ?? -1) >= level) headings.pop();
  };

  for (const block of blocksOf(document)) {
    if (typeof block !== "string") {
      endSection(block.level);
      headings.push(block);
    }
    // A chunk's headings are cut short, so a long one is kept as text too.
    const text = typeof block === "string" ? block : pathOf(headings).length > longestPath ? block.title : "";
    for (const piece of piecesOf(text)) {
      if (body !== "" && body.length + piece.length + 2 > longestChunk) flush();
      body += `${body === "" ? "" : "\n\n"}${piece}`;
    }
  }
  endSection(0);
  return chunks;
}

function pathOf(headings: readonly { title: string }[]): string {
  return headings.map(({ title }) => sliceWhole(title, 0, longestPath + 2)).join(" > ");
}

/** Headings and paragraphs. A fence of code is one paragraph, whatever it holds. */
function* blocksOf(document: string): Generator<string | { level: number; title: string }> {
  let lines: string[] = [];
  let fence: string | undefined;
  let isFrontMatter = document.startsWith("---");
  for (const line of [...document.split(/\r\n?|\n/).map((text) => text.trimEnd()), ""]) {
    const mark = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
    const isCode = fence !== undefined || mark !== undefined;
    if (mark) fence = fence === undefined ? mark : mark.startsWith(fence) ? undefined : fence;
    const [, hashes, title = ""] = (!isCode && /^ {0,3}(#{1,6})\s+(\S.*)/.exec(line)) || [];
    const underline = !isCode && !isFrontMatter && lines.length === 1 ? /^(?:(=)={2,}|-{3,})$/.exec(line) : null;
    isFrontMatter &&= line !== "";
    if (underline) yield { level: underline[1] ? 1 : 2, title: (lines.pop() ?? "").trim() };
    else if (!isCode && (hashes || line === "")) {
      if (lines.length > 0) yield lines.join("\n");
      lines = [];
      if (hashes) yield { level: hashes.length, title: title.replace(/ #{1,10}$/, "").trim() };
    } else lines.push(line);
  }
  if (lines.length > 0) yield lines.join("\n").trimEnd();
}

function* piecesOf(block: string): Generator<string> {
  for (let at = 0; at < block.length; ) {
    const ahead = sliceWhole(block, at, at + longestChunk);
    const ends = breaks.map(
      (pattern) => [...ahead.matchAll(pattern)].map((found) => found.index + found[0].length).at(-1) ?? 0,
    );
    const length =
      at + ahead.length === block.length ? ahead.length : (ends.find((end) => end > longestChunk / 2) ?? ahead.length);
    const piece = ahead.slice(0, length).trimEnd();
    if (piece !== "") yield piece;
    at += length;
  }
}
