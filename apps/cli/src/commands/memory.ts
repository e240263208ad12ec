import { relative } from "node:path";
import { BelayError, type Memory } from "@agent/contracts";
import type { Runtime } from "@agent/interface";
import { readDocuments } from "@agent/interface/host";
import { exitCodes } from "../exit-codes.ts";
import { reportRun } from "../follow-run.ts";
import type { Invocation } from "../invocation.ts";
import { brief, counted, noteMore, table } from "../render/text.ts";
import { textFrom } from "../user-input.ts";

export type MemoryFlags = {
  scope?: string;
  user?: string;
  max: number;
  after?: string;
  source?: string;
  below?: number;
  key?: string;
  importance?: number;
};

export async function listMemories(
  invocation: Invocation,
  { scope, user, max: limit, after, source }: MemoryFlags,
): Promise<void> {
  const found = await (await invocation.openMemory({})).memory(scope, { user }).list({ limit, after, source });
  printMemories(invocation, found, ownerName(scope, user));
  noteMore(invocation.terminal, found.length === limit ? found.at(-1)?.id : undefined);
}

/** Searches without counting as a use, so that looking at memories does not raise their importance. */
export async function searchMemories(
  invocation: Invocation,
  words: string[],
  { scope, user, max: limit }: MemoryFlags,
): Promise<void> {
  const memory = (await invocation.openMemory({ embeds: true })).memory(scope, { user });
  printMemories(invocation, await memory.search(await textFrom(words), { limit, peek: true }), ownerName(scope, user));
}

export async function addMemory(
  invocation: Invocation,
  words: string[],
  { scope, user, key, importance }: MemoryFlags,
): Promise<void> {
  const text = await textFrom(words);
  const memory = (await invocation.openMemory({ embeds: true, writes: true })).memory(scope, { user });
  const stored = await memory.store({ text, key, importance });
  invocation.terminal.result(stored, stored.id);
}

export async function forgetMemories(
  invocation: Invocation,
  ids: string[],
  { scope, user, below, source }: MemoryFlags,
): Promise<number> {
  if ([ids.length > 0, below !== undefined, source !== undefined].filter(Boolean).length !== 1) {
    throw new BelayError("usage", "Say what to forget in one way: by ids, with --below, or with --source.");
  }
  const memory = (await invocation.openMemory({})).memory(scope, { user });
  const forgotten =
    source !== undefined
      ? await forgetSource(memory, [source, sourceOf(invocation, source)])
      : await (below === undefined ? memory.remove(...ids) : memory.forget(below));
  invocation.terminal.result({ forgotten }, `Forgot ${counted(forgotten, "memory", "memories")}.`);
  if (below !== undefined || forgotten >= Math.max(1, new Set(ids).size)) return exitCodes.done;
  invocation.terminal.progress(
    `Not all that was named is in ${ownerName(scope, user)}. Check it, and --scope and --user.`,
  );
  return exitCodes.failed;
}

/** Removes the memories whose source is one of these names, or is a file in a folder of that name. */
async function forgetSource(memory: ReturnType<Runtime["memory"]>, names: readonly string[]): Promise<number> {
  const isNamed = ({ source }: Memory): boolean => names.some((name) => `${source}/`.startsWith(`${name}/`));
  let forgotten = 0;
  for (let after: string | undefined, isLast = false; !isLast; ) {
    const page = await memory.list({ after, limit: 1_000 });
    const named = page.filter((one) => one.source !== undefined && isNamed(one));
    forgotten += await memory.remove(...named.map(({ id }) => id));
    after = page.findLast((one) => !named.includes(one))?.id ?? after;
    isLast = page.length < 1_000;
  }
  return forgotten;
}

function sourceOf({ baseDir }: Invocation, path: string): string {
  return relative(baseDir, path).replaceAll("\\", "/");
}

/** Stores files in long-term memory. Every file is read before any is stored, so one bad file changes nothing. */
export async function ingest(
  invocation: Invocation,
  paths: string[],
  { scope, user, importance }: MemoryFlags,
): Promise<void> {
  const { documents, skipped } = await readDocuments(paths);
  const memory = (await invocation.openMemory({ embeds: true, writes: true })).memory(scope, { user });
  const results: { source: string; chunks: number }[] = [];
  for (const { path, text } of documents) {
    const source = sourceOf(invocation, path);
    const { length: chunks } = await memory.ingest(text, { source, importance });
    results.push({ source, chunks });
    invocation.terminal.progress(`${source}: ${counted(chunks, "chunk")}`);
  }
  for (const { path, reason } of skipped)
    invocation.terminal.progress(`Skipped ${sourceOf(invocation, path)}. ${reason}`);
  invocation.terminal.result(results, "");
}

export async function consolidate(
  invocation: Invocation,
  session: string,
  flags: { agent?: string; model?: string },
): Promise<number> {
  const { runtime } = await invocation.openWithAgents(flags);
  return reportRun(await runtime.consolidate(session, { agent: flags.agent }), invocation);
}

function printMemories({ terminal }: Invocation, found: Memory[], owner: string): void {
  const rows = found.map(({ id, importance, source = "", text }) => [
    id,
    importance.toFixed(2),
    brief(source, 40),
    brief(text, 120),
  ]);
  const header = ["ID", "IMPORTANCE", "SOURCE", "TEXT"];
  terminal.result(found, table([header, ...rows]) || `Nothing was found in ${owner}.`);
}

function ownerName(scope: string | undefined, user: string | undefined): string {
  if (user !== undefined) return `the memory of user ${user}${scope === undefined ? "" : ` in the scope ${scope}`}`;
  return scope === undefined ? "the memory of runs that have no scope" : `the scope ${scope}`;
}
