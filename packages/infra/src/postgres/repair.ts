import type { Repair, StoreProblem } from "@agent/contracts";
import { orphanQueries, type ProblemRecord, repairStatements, takenQuery, toProblem } from "../stores/sql-repair.ts";
import type { Target } from "./connection/target.ts";
import { type Query, withClient } from "./database.ts";

/** Call it inside a transaction. It locks the session's row, as an append does. */
export async function repair(query: Query, name: string, changes: Repair): Promise<"stored" | "moved" | "taken"> {
  const [head] = await query<{ seq: number }>("SELECT seq FROM belay.sessions WHERE name = $1 FOR NO KEY UPDATE", name);
  if (head?.seq !== changes.expectedSeq) return "moved";
  for (const { id } of changes.runs ?? []) if ((await query(takenQuery("belay."), id, name)).length > 0) return "taken";
  for (const statement of repairStatements("belay.", name, changes)) await query(...statement);
  return "stored";
}

/** Reads whole tables, so it uses a connection that has no limit on a query's time. */
export function checkIntegrity(target: Target): Promise<StoreProblem[]> {
  return withClient(target, async (query) => {
    const found: ProblemRecord[] = [];
    for (const sql of orphanQueries("belay.", "session")) found.push(...(await query<ProblemRecord>(sql)));
    return found.map(toProblem);
  });
}
