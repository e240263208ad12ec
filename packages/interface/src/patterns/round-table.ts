import { check, count, subjectOf } from "@agent/contracts/options";
import { runRoundTable, type TableResult } from "@agent/orchestration/patterns";
import * as z from "zod";
import { type Flow, type FlowBasics, flowBasics, patternFlow } from "../flow.ts";
import { type Member, memberSchema, nameOf } from "../options/agent-options.ts";
import { toolNames } from "../options/guard-options.ts";

const schema = z.strictObject({
  ...flowBasics,
  peers: z
    .array(memberSchema)
    .min(2, "give at least two agents.")
    .refine(
      (peers) => new Set([...peers.map(nameOf), "all", "coordinator"]).size === peers.length + 2,
      'each peer needs its own name, which is not "all" or "coordinator".',
    ),
  maxTurns: count.default(8),
  repeatable: toolNames.default([]),
});

/** Peers speak in turn through a coordinator, until all have accepted one's proposal or `maxTurns` (8) have been taken. */
export function roundTable(
  options: FlowBasics & { peers: readonly Member[]; maxTurns?: number; repeatable?: readonly string[] },
): Flow<TableResult> {
  const { peers, maxTurns, repeatable, ...basics } = check(schema, options, subjectOf("roundTable", options));
  const table = { names: peers.map(nameOf), maxTurns, repeatable };
  return patternFlow({ ...basics, agents: peers }, (ctx) => runRoundTable(ctx, table));
}
