import { hash } from "node:crypto";
import { isBelayError, type ModelNode, nodesIn, type RunNode, type RunRow, type Store } from "@agent/contracts";
import { lost, unknownRun } from "../core/errors.ts";
import { familyFilter } from "../journal/codec.ts";
import { isDamage, orDamaged } from "../journal/damage.ts";
import { recordOf } from "../journal/index-rows.ts";
import { readManifest, type StoredManifest } from "../journal/manifest.ts";
import { readKnownEvents, runRows } from "../journal/pages.ts";
import { RunTrees, type Versions } from "./run-trees.ts";

/**
 * To find the model versions that an agent got before, `mostRows` earlier runs are listed and `mostRead` of them are
 * read.
 */
const [mostRows, mostRead] = [200, 5];

type TreeOptions = {
  /** If false, no manifest is read, and the trees have no nodes for versions. */
  versions?: boolean;
  /** If false, the trees keep no input, output or other text, so that they are small however long the messages are. */
  texts?: boolean;
  /** Only this run's tree is built. */
  only?: string;
};

/** Builds the trees of the session's top-level runs that were queued at the event `from` or later. */
export async function treesOf(
  store: Store,
  session: string,
  from: number,
  { versions = true, texts = true, only }: TreeOptions = {},
): Promise<ReadonlyMap<string, RunNode>> {
  const known = new Map<string, Versions | undefined>();
  const trees = new RunTrees((manifest) => known.get(manifest), { texts });
  const isWanted = only === undefined ? () => true : familyFilter(only);
  await readKnownEvents(store, session, { after: from - 1 }, (event, seq) => {
    if (!isWanted(event)) return;
    if (!versions || !("terms" in event) || known.has(event.terms.manifest)) return trees.onEvent(event, seq);
    const { manifest } = event.terms;
    return readManifest(store, manifest).then((stored) => {
      // The rest of a tree does not depend on a manifest, so it is still built if that is missing or damaged.
      known.set(manifest, stored && versionsIn(stored));
      orDamaged({ session, seq }, () => trees.onEvent(event, seq));
    });
  });
  return trees.roots;
}

async function treeOf(store: Store, row: RunRow, options?: TreeOptions): Promise<RunNode> {
  const tree = (await treesOf(store, row.session, recordOf(row).firstSeq, { ...options, only: row.id })).get(row.id);
  if (tree) return tree;
  throw (await store.run(row.id)) ? lost(`Run ${row.id}`, row.session) : unknownRun(row.id);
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

/**
 * The version that each of these models last reported in an earlier run of the same agent. If the run has a scope, only
 * that is searched, since a version from another would tell of that scope's runs.
 */
async function versionsBefore(
  store: Store,
  row: RunRow,
  models: Set<string>,
): Promise<Map<string, string | undefined>> {
  const found = new Map<string, string | undefined>();
  if (models.size === 0) return found;
  const { agent } = recordOf(row).info;
  let [listed, read] = [0, 0];
  for await (const other of runRows(store, { after: row.id, scope: row.scope })) {
    try {
      if (recordOf(other).info.agent === agent) {
        read++;
        const tree = await treeOf(store, other, { versions: false, texts: false });
        for (const { model, modelVersion } of versioned(tree).reverse())
          if (models.delete(model)) found.set(model, modelVersion);
      }
    } catch (error) {
      // This reader did not ask for the other run, so its damage or deletion is no error here.
      if (!isDamage(error) && !(isBelayError(error) && error.code === "unknown_run")) throw error;
    }
    if (models.size === 0 || ++listed === mostRows || read === mostRead) break;
  }
  return found;
}

/** The tree's model calls that reported a version, oldest first. */
function versioned(tree: RunNode): ModelNode[] {
  return [...nodesIn(tree)]
    .filter((node): node is ModelNode => node.type === "model" && node.modelVersion !== undefined)
    .sort((a, b) => a.last - b.last);
}

function versionsIn({ belay, models, instructions, tools }: StoredManifest): Versions {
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
