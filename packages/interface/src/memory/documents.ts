import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { decodePage } from "@agent/capability-tools";
import { BelayError } from "@agent/contracts";
import { readBytes, readTextFile } from "@agent/infra";
import { isHtmlName } from "./html.ts";

/** `path` is absolute. */
export type Document = { path: string; text: string };
export type Skipped = { path: string; reason: string };

const textNames = /\.(md|markdown|mdx|txt|text)$/i;
/** Some of these can pass for text, as an RTF file or a simple PDF does, so they are known by name. */
const richNames = /\.(pdf|docx?|odt|rtf|xlsx?|pptx?|epub|mhtml?)$/i;
const richAdvice = "is not text, Markdown or HTML. Export it as one of those first.";

/**
 * Reads the files at these paths, and the text, Markdown and HTML files in the folders there. `skipped` is whatever else
 * those folders hold. Throws for a file that cannot be read, and for a folder with nothing to read.
 */
export async function readDocuments(paths: readonly string[]): Promise<{ documents: Document[]; skipped: Skipped[] }> {
  const skipped = new Map<string, Skipped>();
  const files = new Set(paths.flatMap((path) => (isFolder(path) ? filesIn(path, skipped) : resolve(path))));
  const documents: Document[] = [];
  for (const path of files) documents.push({ path, text: await textOf(path) });
  return { documents, skipped: [...skipped.values()].filter(({ path }) => !files.has(path)) };
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

function filesIn(root: string, skipped: Map<string, Skipped>): string[] {
  const seen = new Set<string>();
  const within = (folder: string): string[] => {
    // Symbolic links can form a cycle.
    if (seen.has(realpathSync(folder))) return [];
    seen.add(realpathSync(folder));
    return readdirSync(folder).flatMap((name) => {
      const path = join(folder, name);
      const reason = reasonToSkip(name, path);
      if (reason) skipped.set(path, { path, reason });
      return reason ? [] : isFolder(path) ? within(path) : path;
    });
  };
  const files = within(resolve(root)).sort();
  if (files.length > 0) return files;
  throw new BelayError(
    "invalid_input",
    `The folder ${root} has no .md, .txt or .html files. Name files or another folder.`,
  );
}

function reasonToSkip(name: string, path: string): string | undefined {
  if (name.startsWith(".")) return "It is hidden.";
  if (name === "node_modules") return "It holds installed packages.";
  if (!existsSync(path)) return "It is a link to nothing.";
  if (isFolder(path) || textNames.test(name) || isHtmlName(name)) return undefined;
  return richNames.test(name)
    ? `It ${richAdvice}`
    : "It is not .md, .txt or .html. If it is text, name it to store it.";
}

async function textOf(path: string): Promise<string> {
  if (richNames.test(path)) throw new BelayError("invalid_input", `${path} ${richAdvice}`);
  if (!isHtmlName(path)) return readTextFile(path, "file");
  // A page can name its own encoding.
  const page = await decodePage(readBytes(path, "file"), "text/html").catch((cause) => {
    throw new BelayError("invalid_input", `${path} is binary, and not HTML. Check the file.`, { cause });
  });
  return page.text;
}
