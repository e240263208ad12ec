import type { RunNode, TreeNode, VersionsNode } from "@agent/contracts";

export type ShownNode = Exclude<TreeNode, VersionsNode>;

/**
 * One row of the waterfall. `key` is its node's path in the tree, and stays the same as the tree grows: "run.2" is
 * step 2, and "run.2.n1" the first node in that. `run` and `step` are those that the node belongs to.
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
    const numbered = new Set<number | undefined>();
    for (const [at, inner] of inside.entries()) {
      const number = "step" in inner && !numbered.has(inner.step) ? inner.step : undefined;
      numbered.add(number);
      add(inner, `${key}.${number ?? `n${at + 1}`}`, row);
    }
  };
  add(tree, "run", undefined);
  return rows;
}

/** How the address names the row with this key, as in `?step=2`. The run's own row needs no name. */
export function stepParameter(key: string): string {
  return key.slice("run.".length);
}

/** The numbers of a run's own steps, at which it can be forked. */
export function stepsOf({ nodes }: RunNode): number[] {
  return [...new Set(nodes.flatMap((node) => ("step" in node ? (node.step ?? []) : [])))];
}
