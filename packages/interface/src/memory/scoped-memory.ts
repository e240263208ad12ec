import type { LongTermMemory, Memory, NewMemory, Secrets } from "@agent/contracts";
import { given, identifier, numeric, pageLimit } from "@agent/contracts/options";
import * as z from "zod";
import { chunksOf } from "./chunks.ts";

/** One scope's long-term memory. */
export type ScopedMemory = {
  store(memory: string | NewMemory): Promise<Memory>;
  /** Best first, 5 unless `limit` says. Being found raises a memory's importance, unless `peek` is set. */
  search(query: string, options?: { limit?: number; peek?: boolean }): Promise<Memory[]>;
  /** Newest first, 100 unless `limit` says. For the next page, give the last one's id as `after`. */
  list(options?: { limit?: number; after?: string; source?: string }): Promise<Memory[]>;
  /** Resolves to how many there were. */
  remove(...ids: string[]): Promise<number>;
  /** Removes those whose importance has fallen below `threshold`, and resolves to how many. */
  forget(threshold: number): Promise<number>;
  /** Stores a text or Markdown document in chunks, in place of any earlier ones of its `source`. An empty one removes them. */
  ingest(document: string, options: { source: string; importance?: number }): Promise<Memory[]>;
};

const share = numeric(z.number().min(0).max(1, "this must be at most 1."));
const label = z
  .string()
  .min(1)
  .max(1_000, "this must be at most 1000 characters.")
  .refine((text) => text.isWellFormed() && !text.includes("\0"), "this must be plain text.");
const newMemory = z.strictObject({
  text: z.string().trim().min(1).max(10_000, "this must be at most 10000 characters. Use ingest for a document."),
  importance: share.optional(),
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
const ingestOptions = z.strictObject({ source: label, importance: share.optional() });
const query = z.string().max(10_000, "this must be at most 10000 characters.");
const document = z
  .string()
  .max(10_000_000, "this must be at most 10 million characters. Split it into several sources.");

/** Credentials are taken out first, since one is no longer known once it is in lower case or in two chunks. */
export function scopedMemory(memory: LongTermMemory, scope: string, secrets: Secrets): ScopedMemory {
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
    forget: async (threshold) => memory.forget(scope, given(share, threshold, "The threshold")),
    async ingest(text, options) {
      const about = given(ingestOptions, options, "Ingest options");
      const chunks = new Set(await chunksOf(secrets.scrub(given(document, text, "The document"))));
      return memory.store(
        scope,
        [...chunks].map((chunk) => ({ text: chunk, ...about })),
        { wholeSource: about.source },
      );
    },
  };
}
