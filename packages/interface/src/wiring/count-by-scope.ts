import { type ScopeCount, type Store, yieldIfDue } from "@agent/contracts";

const pageSize = 500;

/** Each scope's queued and running runs. A store that cannot count them by scope has their rows read. */
export async function countByScope(store: Store): Promise<ScopeCount[]> {
  if (store.countByScope) return store.countByScope();
  const counts = new Map<string | undefined, number>();
  for (const status of ["queued", "running"] as const) {
    for (let after: string | undefined, isLast = false; !isLast; await yieldIfDue()) {
      const rows = await store.runs({ status, after, limit: pageSize });
      for (const { scope } of rows) counts.set(scope, (counts.get(scope) ?? 0) + 1);
      [after, isLast] = [rows.at(-1)?.id, rows.length < pageSize];
    }
  }
  return [...counts].map(([scope, count]) => ({ scope, count }));
}
