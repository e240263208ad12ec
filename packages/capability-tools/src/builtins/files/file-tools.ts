import { existsSync } from "node:fs";
import { type Host, type Reconciliation, type Tool, type ToolContext, ToolError } from "@agent/contracts";
import { check, flag } from "@agent/contracts/options";
import * as z from "zod";
import { tool } from "../../tool.ts";
import { listFolder, searchFiles } from "./browse.ts";
import { pageOf, readBytes, readText } from "./read-text.ts";
import { replaceText, withNewlines } from "./replace-text.ts";
import { Root, type RootedPath } from "./root.ts";
import { tempFileOf, writeAtomically } from "./write-atomically.ts";

/** What `builtins.files` takes. */
export type FilesOptions = {
  /** The folder that the tools are confined to. A relative path starts at the config file's folder. */
  root: string;
  /** Leaves out `write_file` and `edit_file`. Default: false. */
  readOnly?: boolean;
  /**
   * Set it if the files may hold text that an outsider wrote. What is read is then marked as untrusted. Default: false.
   */
  untrusted?: boolean;
};

const optionsSchema = z.strictObject({
  root: z.string().min(1),
  readOnly: flag.optional(),
  untrusted: flag.optional(),
});

// z.int() would put a maximum in the schema that is too large for the grammars of local models.
const wholeNumber = (least: number): z.ZodNumber =>
  z.number().min(least).refine(Number.isInteger, "expected a whole number").meta({ type: "integer" });
const filePath = z.string().min(1).describe("From the root folder, such as notes/plan.md.");
const folderPath = z.string().optional().describe('From the root folder. Default: ".", the root.');

/**
 * The tools `read_file`, `list_files`, `search_files`, `write_file` and `edit_file`, confined to one folder. Writes
 * need approval.
 *
 * @example
 * ```ts
 * import { agent, builtins } from "belay-agent";
 *
 * const librarian = agent({
 *   name: "notes",
 *   model: "auto",
 *   tools: [builtins.files({ root: "notes", readOnly: true })],
 * });
 * ```
 */
export function files(options: FilesOptions): Tool[] {
  const { root: rootPath, readOnly, untrusted = false } = check(optionsSchema, options ?? {}, "builtins.files");
  const root = new Root(rootPath);
  const tools = [...readingTools(root, untrusted), ...(readOnly ? [] : writingTools(root))];
  return tools.map((one) => ({
    ...one,
    version: `root ${rootPath}`,
    async load(host: Host): Promise<void> {
      await one.load?.(host);
      await root.load(host.baseDir);
    },
  }));
}

function readingTools(root: Root, untrusted: boolean): Tool[] {
  const reading = { effect: "read", untrusted } as const;
  return [
    tool({
      ...reading,
      name: "read_file",
      description:
        "Read a text file. A long one comes in pages, each ending with the offset of the next. Not for folders or binary files; to find where something is, use search_files.",
      input: z.object({
        path: filePath,
        offset: wholeNumber(0).optional().describe("The first line to read, from 1."),
        limit: wholeNumber(1).optional().describe("The most lines to read."),
      }),
      execute: async ({ path, offset, limit = Infinity }) =>
        pageOf((await readText(await root.locate(path))).text, offset || 1, limit),
    }),
    tool({
      ...reading,
      name: "list_files",
      description:
        "List one folder: a path on each line, with a size for a file and a closing / for a folder. Use it to see what there is. It does not go into subfolders; search_files does.",
      input: z.object({
        path: folderPath,
        offset: wholeNumber(0).optional().describe("The first entry to list, from 1."),
      }),
      execute: async ({ path = ".", offset }) => listFolder(await root.locate(path), offset || 1),
    }),
    tool({
      ...reading,
      name: "search_files",
      description:
        "Find text in the names and lines of files, in a folder and all below it. Each match is path:line: text. Use it to find where something is; not to read a whole file.",
      input: z.object({
        query: z.string().min(1).max(500).describe("Plain text within one line, in any letter case. Not a pattern."),
        path: folderPath,
      }),
      execute: async ({ query, path = "." }, { signal }) => searchFiles(await root.locate(path), query, signal),
    }),
  ];
}

function writingTools(root: Root): Tool[] {
  const writing = { effect: "write", needsApproval: true } as const;

  // Changes are made one at a time. Runs of different sessions share these tools, and if two edits both read the old
  // file, one of them would be lost.
  let last: Promise<unknown> = Promise.resolve();
  const change = (path: string, context: ToolContext, contentOf: (place: RootedPath) => Buffer | Promise<Buffer>) => {
    const written = last.then(async () => {
      const place = await root.locate(path);
      await writeAtomically(place, await contentOf(place), context);
      return place.shown;
    });
    last = written.catch(() => {});
    return written;
  };

  /**
   * Finds out whether an interrupted write happened. A leftover temporary file proves that it did not. A file that
   * merely lacks the change proves nothing, because someone may have changed or moved it since.
   */
  const reconcile = async (
    path: string,
    { idempotencyKey }: ToolContext,
    hasChange: (place: RootedPath) => Promise<boolean>,
  ): Promise<Reconciliation> => {
    const place = await root.locate(path);
    if (existsSync(tempFileOf(place, idempotencyKey))) return { happened: false };
    return (await hasChange(place).catch(() => false)) ? { happened: true } : undefined;
  };

  return [
    tool({
      ...writing,
      name: "write_file",
      description:
        "Create a UTF-8 text file, or replace all of one. Missing folders are made. To change part of a file, use edit_file instead.",
      input: z.object({ path: filePath, content: z.string().describe("The whole file.") }),
      async execute({ path, content }, context) {
        // Resolving the path would drop the slash, and put a file where the model wants a folder.
        if (path.endsWith("/"))
          throw new ToolError(`"${path}" names a folder. Name a file in it, and the folder is made.`);
        const bytes = Buffer.from(content);
        return `Wrote ${bytes.length} bytes to ${await change(path, context, () => bytes)}.`;
      },
      reconcile: ({ path, content }, context) =>
        reconcile(path, context, async (place) => (await readBytes(place)).equals(Buffer.from(content))),
    }),
    tool({
      ...writing,
      name: "edit_file",
      description:
        "Replace one piece of a text file, leaving the rest as it is. Read the file first. Not for new files: use write_file.",
      input: z.object({
        path: filePath,
        old_text: z.string().min(1).describe("Exactly as in the file, and long enough to be there only once."),
        new_text: z.string().describe("What takes its place. Empty to delete it."),
      }),
      async execute({ path, old_text, new_text }, context) {
        const edited = async (place: RootedPath): Promise<Buffer> =>
          replaceText(await readText(place), old_text, new_text);
        return `Edited ${await change(path, context, edited)}.`;
      },
      reconcile: ({ path, old_text, new_text }, context) =>
        reconcile(path, context, async (place) => {
          const { text } = await readText(place);
          const [before, after] = [withNewlines(old_text), withNewlines(new_text)];
          const occurrences = (within: string, part: string): number => within.split(part).length - 1;
          const isOldGone = occurrences(text, before) === occurrences(after, before);
          return after !== "" && occurrences(text, after) === 1 && isOldGone;
        }),
    }),
  ];
}
