import { hash } from "node:crypto";
import { type ModelNode, nodesIn, type RunNode, type RunRow, type Store } from "@agent/contracts";
import { unknownRun } from "../core/errors.ts";
import { decodeAll } from "../journal/codec.ts";
import { recordOf } from "../journal/index-rows.ts";
import type { StoredManifest } from "../journal/manifest.ts";
import { RunTrees, type Versions } from "./run-trees.ts";

/**
 * To find the model versions that an agent got before, `mostRows` earlier runs are listed and `mostRead` of them are
 * read.
 */
const [mostRows, mostRead] = [200, 5];

/**
 * Builds the trees of the session's top-level runs that were queued at the event `from` or later. With `versions`
 * false, no manifest is read, and the trees have no nodes for versions.
 */
export async function treesOf(
  store: Store,
  session: string,
  from: number,
  { versions = true } = {},
): Promise<ReadonlyMap<string, RunNode>> {
  const known = new Map<string, Versions | undefined>();
  const trees = new RunTrees((manifest) => known.get(manifest));
  for (const [event, seq] of decodeAll(await store.read(session, from - 1), session, from)) {
    if (versions && "terms" in event && !known.has(event.terms.manifest))
      known.set(event.terms.manifest, versionsIn(await store.blob(event.terms.manifest)));
    trees.onEvent(event, seq);
  }
  return trees.roots;
}

async function treeOf(store: Store, row: RunRow): Promise<RunNode> {
  const tree = (await treesOf(store, row.session, recordOf(row).firstSeq)).get(row.id);
  if (!tree) throw unknownRun(row.id);
  return tree;
}

/** The run's tree, with each change in a model's version marked. */
export async function explain(store: Store, row: RunRow): Promise<RunNode> {
  const tree = await treeOf(store, row);
  const replies = versioned(tree);
  const latest = await versionsBefore(store, row, new Set(replies.map(({ model }) => model)));
  for (const reply of replies) {
    const before = latest.get(reply.model);
    if (before !== undefined && before !== reply.modelVersion) reply.versionBefore = before;
    latest.set(reply.model, reply.modelVersion);
  }
  return tree;
}

/** The version that each of these models last reported in an earlier run of the same agent. */
async function versionsBefore(
  store: Store,
  row: RunRow,
  models: Set<string>,
): Promise<Map<string, string | undefined>> {
  const found = new Map<string, string | undefined>();
  if (models.size === 0) return found;
  const { agent } = recordOf(row).info;
  const earlier = await store.runs({ after: row.id, limit: mostRows });
  for (const one of earlier.filter((other) => recordOf(other).info.agent === agent).slice(0, mostRead)) {
    for (const { model, modelVersion } of versioned(await treeOf(store, one)).reverse())
      if (models.delete(model)) found.set(model, modelVersion);
    if (models.size === 0) break;
  }
  return found;
}

/** The tree's model calls that reported a version, oldest first. */
function versioned(tree: RunNode): ModelNode[] {
  return [...nodesIn(tree)]
    .filter((node): node is ModelNode => node.type === "model" && node.modelVersion !== undefined)
    .sort((a, b) => a.last - b.last);
}

function versionsIn(blob: string | undefined): Versions | undefined {
  if (blob === undefined) return undefined;
  const { belay, models, instructions, tools } = JSON.parse(blob) as StoredManifest;
  const short = (value: unknown): string => hash("sha256", JSON.stringify(value), "hex").slice(0, 8);
  return {
    belay,
    models: models.map(({ provider, id }) => `${provider}/${id}`),
    prompt: short(instructions),
    tools: tools.map(({ name, version, description, inputSchema }) => ({
      name,
      version,
      hash: short([description, inputSchema]),
    })),
  };
}
