import { batchesOf, type LongTermMemory, type Memory, yieldIfDue } from "@agent/contracts";

/** A memory's `store` is all or nothing, so it takes one transaction. This many chunks keep that short. */
const chunksAtOnce = 32;
const pageSize = 500;

/** The last replacement that was begun in this process, for each scope and source that has one under way. */
const underWay = new Map<string, Promise<unknown>>();

/**
 * Makes `chunks` the memories of a source. A long document is stored in batches, and the source's earlier chunks are
 * removed only after the last, so an interruption loses nothing. Replacements of one source take turns, since each
 * would otherwise remove chunks that the other needs.
 */
export function replaceSource(
  memory: LongTermMemory,
  scope: string,
  chunks: readonly string[],
  about: { source: string; importance?: number },
): Promise<Memory[]> {
  const { source } = about;
  const store = (texts: readonly string[], options?: { wholeSource: string }): Promise<Memory[]> =>
    memory.store(
      scope,
      texts.map((text) => ({ text, ...about })),
      options,
    );

  async function replace(): Promise<Memory[]> {
    const stale = await idsIn(memory, scope, source);
    if (chunks.length <= chunksAtOnce && stale.size <= pageSize) return store(chunks, { wholeSource: source });
    const stored: Memory[] = [];
    for (const batch of batchesOf(chunks, chunksAtOnce)) {
      stored.push(...(await store(batch)));
      await yieldIfDue();
    }
    for (const { id } of stored) stale.delete(id);
    await memory.remove(scope, [...stale]);
    return stored;
  }

  const key = JSON.stringify([scope, source]);
  const replaced = (underWay.get(key) ?? Promise.resolve()).then(replace, replace).finally(() => {
    if (underWay.get(key) === replaced) underWay.delete(key);
  });
  underWay.set(key, replaced);
  return replaced;
}

async function idsIn(memory: LongTermMemory, scope: string, source: string): Promise<Set<string>> {
  const ids = new Set<string>();
  for (let after: string | undefined; ; await yieldIfDue()) {
    const page = await memory.list(scope, { source, after, limit: pageSize });
    for (const { id } of page) ids.add(id);
    if (page.length < pageSize) return ids;
    after = page.at(-1)?.id;
  }
}
