import {
  type LongTermMemory,
  type Memory,
  type NewMemory,
  ownerOfMemories,
  type Secrets,
  secretsOf,
} from "@agent/contracts";
import { given, identifier, pageLimit } from "@agent/contracts/options";
import * as z from "zod";
import { fraction } from "../options/fields.ts";
import { chunksOf } from "./chunks.ts";
import { withoutHtml } from "./html.ts";
import { replaceSource } from "./ingest.ts";

type SearchOptions = {
  /** How many memories to give at most. Default: 5. */
  limit?: number;
  /** Leaves the importance of what is found as it is. Default: false. */
  peek?: boolean;
};

type ListOptions = {
  /** The size of a page. Default: 100. */
  limit?: number;
  /** The id of the last memory on the page before. */
  after?: string;
  /** Only the memories from this source. */
  source?: string;
};

type IngestOptions = {
  /** Names the document, as its path or URL does. */
  source: string;
  /** The importance of each chunk, from 0 to 1. */
  importance?: number;
};

/** The long-term memory of one scope, or of one user within it. */
export type ScopedMemory = {
  /**
   * Stores a memory of up to 10,000 characters. It replaces any with the same `key`, and those that `replaces` names.
   */
  store(memory: string | NewMemory): Promise<Memory>;
  /** Finds memories, best first. Being found raises a memory's importance, unless `peek` is set. */
  search(query: string, options?: SearchOptions): Promise<Memory[]>;
  /** Lists memories, newest first. */
  list(options?: ListOptions): Promise<Memory[]>;
  /** Removes memories by id, and resolves to how many it removed. */
  remove(...ids: string[]): Promise<number>;
  /** Removes the memories whose importance has fallen below `threshold`, and resolves to how many. */
  forget(threshold: number): Promise<number>;
  /**
   * Stores a text, Markdown or HTML document in chunks, which replace any earlier ones of its `source`. An empty document
   * only removes those. If it is interrupted, the earlier chunks are kept.
   */
  ingest(document: string, options: IngestOptions): Promise<Memory[]>;
};

const label = z
  .string()
  .min(1)
  .max(1_000, "this must be at most 1000 characters.")
  .refine((text) => text.isWellFormed() && !text.includes("\0"), "this must be plain text.");
const newMemory = z.strictObject({
  text: z.string().trim().min(1).max(10_000, "this must be at most 10000 characters. Use ingest for a document."),
  importance: fraction.optional(),
  key: label.optional(),
  replaces: z.array(z.string()).optional(),
  source: label.optional(),
});
const searchOptions = z.strictObject({ limit: pageLimit.default(5), peek: z.boolean().optional() });
const listOptions = z.strictObject({
  limit: pageLimit.default(100),
  after: identifier.optional(),
  source: label.optional(),
});
const ingestOptions = z.strictObject({ source: label, importance: fraction.optional() });
const query = z.string().max(10_000, "this must be at most 10000 characters.");
const document = z
  .string()
  .max(10_000_000, "this must be at most 10 million characters. Split it into several sources.");

/**
 * Credentials are removed from a text before it is stored or split. In lower case, or split between two chunks,
 * one could no longer be recognised.
 */
export function scopedMemory(memory: LongTermMemory, scope: string, all: Secrets): ScopedMemory {
  const secrets = secretsOf(all, ownerOfMemories(scope).scope);
  return {
    async store(one) {
      const { key, ...rest } = secrets.scrub(
        given(newMemory, typeof one === "string" ? { text: one } : one, "The memory"),
      );
      const [stored] = await memory.store(scope, [{ ...rest, ...(key && { key: key.trim().toLowerCase() }) }]);
      return stored as Memory;
    },
    search: async (text, options = {}) =>
      memory.search(scope, given(query, text, "The query"), given(searchOptions, options, "Search options")),
    list: async (options = {}) => memory.list(scope, given(listOptions, options, "List options")),
    remove: async (...ids) => memory.remove(scope, given(z.array(identifier), ids, "The ids")),
    forget: async (threshold) => memory.forget(scope, given(fraction, threshold, "The threshold")),
    async ingest(text, options) {
      const about = given(ingestOptions, options, "Ingest options");
      const plain = await withoutHtml(given(document, text, "The document"), about.source);
      const chunks = new Set(await chunksOf(secrets.scrub(plain)));
      return replaceSource(memory, scope, [...chunks], about);
    },
  };
}
