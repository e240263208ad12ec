import type { Dirent } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import { sliceWhole } from "@agent/contracts";
import { decodeText } from "@agent/infra";
import { fileError } from "./file-error.ts";
import { readBytes } from "./read-text.ts";
import type { RootedPath } from "./root.ts";

const pageEntries = 500;
const maxMatches = 100;
const maxSearchedFiles = 10_000;
const maxSearchedBytes = 200_000_000;
const unsearchedFolders = new Set([".git", "node_modules"]);
const contextChars = 100;

type Entry = { place: RootedPath; kind: Pick<Dirent, "isFile" | "isDirectory" | "isSymbolicLink"> };

/** The entries of a folder in order of name, or a file by itself. */
async function entriesOf(place: RootedPath): Promise<Entry[]> {
  try {
    const kind = await lstat(place.real);
    if (!kind.isDirectory()) return [{ place, kind }];
    return (await readdir(place.real, { withFileTypes: true }))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .map((kind) => ({
        kind,
        place: { real: join(place.real, kind.name), shown: posix.join(place.shown, kind.name) },
      }));
  } catch (error) {
    throw fileError(place, error);
  }
}

/** One page of a folder's listing. `offset` is the number of its first entry, counted from 1. */
export async function listFolder(folder: RootedPath, offset: number): Promise<string> {
  const entries = await entriesOf(folder);
  if (entries.length === 0) return "[The folder is empty.]";
  if (offset > entries.length) return `[The folder has only ${entries.length} entries.]`;
  const next = offset + pageEntries;
  const lines = await Promise.all(entries.slice(offset - 1, next - 1).map(describe));
  if (next <= entries.length) lines.push(`[There are ${entries.length} entries. Go on with offset ${next}.]`);
  return lines.join("\n");
}

async function describe({ place, kind }: Entry): Promise<string> {
  if (kind.isDirectory()) return `${place.shown}/`;
  if (!kind.isFile()) return `${place.shown} (${kind.isSymbolicLink() ? "link" : "not a regular file"})`;
  const found = await lstat(place.real).catch(() => undefined);
  return found ? `${place.shown} (${found.size} bytes)` : place.shown;
}

/**
 * Searches the names and lines of the files under `start`. `query` is plain text, never a pattern. Links are not
 * followed, so the search can neither leave the root nor loop.
 */
export async function searchFiles(start: RootedPath, query: string, signal: AbortSignal): Promise<string> {
  const wanted = query.toLowerCase();
  const matches: string[] = [];
  const pending = (await entriesOf(start)).reverse();
  let [files, bytes, unread] = [0, 0, 0];
  const nothing = /[*|]/.test(query)
    ? "No match. The query is plain text, so * and | stand for themselves."
    : "No match.";
  const report = (stop?: string): string =>
    [
      matches.slice(0, maxMatches).join("\n") || nothing,
      ...(unread > 0 ? [`[Not searched: ${unread} binary, unreadable or over 10 MB.]`] : []),
      ...(stop ? [`[Stopped ${stop}. Narrow the path or the query.]`] : []),
    ].join("\n");

  for (let entry = pending.pop(); entry; entry = pending.pop()) {
    signal.throwIfAborted();
    const { place, kind } = entry;
    const name = posix.basename(place.shown);
    if (kind.isDirectory() && !unsearchedFolders.has(name)) {
      const inner = await entriesOf(place).catch(() => void unread++);
      for (const child of inner?.reverse() ?? []) pending.push(child);
    }
    if (!kind.isFile()) continue;
    if (++files > maxSearchedFiles) return report(`after ${maxSearchedFiles} files`);
    if (bytes >= maxSearchedBytes) return report("after 200 MB");
    if (name.toLowerCase().includes(wanted)) matches.push(`${place.shown} (the name matches)`);
    const content = await readBytes(place).catch(() => undefined);
    bytes += content?.length ?? 0;
    const text = content && decodeText(content);
    if (text === undefined) unread++;
    else for (const line of matchingLines(text, wanted)) matches.push(`${place.shown}:${line}`);
    if (matches.length > maxMatches) return report(`at ${maxMatches} matches`);
  }
  return report();
}

function matchingLines(text: string, wanted: string): string[] {
  const found: string[] = [];
  if (!text.toLowerCase().includes(wanted)) return found;
  for (const [index, line] of text.split("\n").entries()) {
    const at = line.toLowerCase().indexOf(wanted);
    if (at === -1) continue;
    const [start, end] = [Math.max(0, at - contextChars), at + wanted.length + contextChars];
    const excerpt = `${start > 0 ? "…" : ""}${sliceWhole(line, start, end)}${end < line.length ? "…" : ""}`;
    if (found.push(`${index + 1}: ${excerpt}`) > maxMatches) break;
  }
  return found;
}
