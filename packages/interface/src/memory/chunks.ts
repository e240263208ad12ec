import { sliceWhole, yieldIfDue } from "@agent/contracts";
import { blocksOf, type Heading } from "./blocks.ts";

const longestChunk = 1_000;
const longestPath = 300;

/** `isUsed` is set once a chunk has been made under the heading. */
type OpenHeading = Heading & { isUsed?: boolean };

/** Where a long paragraph is split, best first: between lines, sentences, then words. */
const breaks = [/\n/g, /[.!?]\s|[。！？；]/g, /\s|[，、]/g];

/**
 * Splits a text or Markdown document into chunks that can be found and read alone. Each starts with the headings above
 * it.
 */
export async function chunksOf(document: string): Promise<string[]> {
  const chunks: string[] = [];
  const headings: OpenHeading[] = [];
  let body = "";
  const flush = (): void => {
    const path = sliceWhole(pathOf(headings), 0, longestPath);
    chunks.push([path, body].filter(Boolean).join("\n"));
    for (const heading of headings) heading.isUsed = true;
    body = "";
  };
  const endSection = (level: number): void => {
    const last = headings.at(-1);
    // A heading with no text under it gets a chunk of its own, since it may be a fact: "Closed on Sundays".
    if (body !== "" || (last && !last.isUsed && last.level >= level)) flush();
    while ((headings.at(-1)?.level ?? -1) >= level) headings.pop();
  };

  for (const block of await blocksOf(document)) {
    if (typeof block !== "string") {
      endSection(block.level);
      headings.push(block);
    }
    // The headings at the start of a chunk are cut to `longestPath`, so a long one is also kept as text.
    const text = typeof block === "string" ? block : pathOf(headings).length > longestPath ? block.title : "";
    for (const piece of piecesOf(text)) {
      if (body !== "" && body.length + piece.length + 2 > longestChunk) flush();
      body += `${body === "" ? "" : "\n\n"}${piece}`;
      await yieldIfDue();
    }
    await yieldIfDue();
  }
  endSection(0);
  return chunks;
}

function pathOf(headings: readonly Heading[]): string {
  return headings.map(({ title }) => sliceWhole(title, 0, longestPath + 2)).join(" > ");
}

/** Splits a paragraph into pieces that each fit in a chunk. */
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
