import { nodesIn, type RunNode, whyCostIsUnknown } from "@agent/contracts";
import type { JSX } from "preact";
import { cost } from "../text/format.ts";
import { brief } from "../text/prose.tsx";

/** A cost, which is null if it is not known. `isPartial` is for a run that is still going. */
export function Cost({ usd, isPartial }: { usd: number | null; isPartial?: boolean }): JSX.Element {
  if (usd === null) return <span title="A model has no price, or a call did not report its usage.">unknown</span>;
  if (!isPartial) return <>{cost(usd)}</>;
  if (usd === 0) return <span title="A model call is counted once it has ended.">pending</span>;
  return (
    <>
      {cost(usd)} <span class="muted small">so far</span>
    </>
  );
}

/** Says why a run's cost is not known, and what part of it is. */
export function CostNote({ tree }: { tree: RunNode }): JSX.Element | null {
  const reasons = whyCostIsUnknown(tree);
  if (reasons.length === 0) return null;
  const costs = [...nodesIn(tree)].map((node) => (node.type === "model" && node.usage?.costUsd) || 0);
  const known = costs.reduce((sum, usd) => sum + usd, 0);
  return (
    <p class="muted small">
      The cost is unknown. {brief(reasons.join(" "), 1000)} {known > 0 && `The other model calls cost ${cost(known)}.`}
    </p>
  );
}
