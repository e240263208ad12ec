import type { RunNode, TreeNode, VersionsNode } from "@agent/contracts";

export type ShownNode = Exclude<TreeNode, VersionsNode>;

/**
 * One row of the waterfall. `key` is its node's path in the tree, and stays the same as the tree grows. `run` and
 * `step` are those that the node belongs to.
 */
export type Row = {
  key: string;
  parent?: string;
  depth: number;
  node: ShownNode;
  run: RunNode;
  step?: number;
  hasRows: boolean;
};

const shownTypes = new Set(["run", "step", "model", "call", "compaction", "interrupt", "note"]);

/** Flattens a run's tree into rows, each parent before its children. */
export function rowsOf(tree: RunNode): Row[] {
  const rows: Row[] = [];
  const add = (node: ShownNode, key: string, above: Row | undefined): void => {
    const inside = "nodes" in node ? node.nodes.filter((one): one is ShownNode => shownTypes.has(one.type)) : [];
    const run = node.type === "run" ? node : (above?.run ?? tree);
    const step = node.type === "run" ? undefined : (("step" in node ? node.step : undefined) ?? above?.step);
    const depth = above ? above.depth + 1 : 0;
    const row = { key, parent: above?.key, depth, node, run, step, hasRows: inside.length > 0 };
    rows.push(row);
    for (const [at, inner] of inside.entries()) add(inner, `${key}.${at}`, row);
  };
  add(tree, "0", undefined);
  return rows;
}

/** The numbers of a run's own steps, at which it can be forked. */
export function stepsOf({ nodes }: RunNode): number[] {
  return [...new Set(nodes.flatMap((node) => ("step" in node ? (node.step ?? []) : [])))];
}
