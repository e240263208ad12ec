import { type Interrupt, type InterruptRow, type Store, yieldIfDue } from "@agent/contracts";
import { interruptRecordOf, type RunRecord } from "./index-rows.ts";

/** Up to this many interrupts are looked up one by one. For more, listing the session's open ones takes fewer reads. */
const mostLookups = 8;
const rowsPerPage = 1_000;

/** Those of a run's interrupts that have not been answered or closed, oldest first. */
export async function openInterruptsOf(store: Store, { info, hasManyInterrupts }: RunRecord): Promise<Interrupt[]> {
  const { runId, session, interrupts, imported } = info;
  if (hasManyInterrupts && !imported) {
    const all = await listOpen(store, session, (row) => interruptRecordOf(row).interrupt);
    return all.filter(({ rootRunId }) => rootRunId === runId);
  }
  const open = new Set(interrupts.length > mostLookups ? await listOpen(store, session, ({ id }) => id) : []);
  if (interrupts.length <= mostLookups)
    for (const { id } of interrupts) if ((await store.interrupt(id))?.open) open.add(id);
  return interrupts.filter(({ id }) => open.has(id));
}

async function listOpen<Item>(store: Store, session: string, read: (row: InterruptRow) => Item): Promise<Item[]> {
  const items: Item[] = [];
  for (let after: string | undefined; ; await yieldIfDue()) {
    const rows = await store.interrupts({ session, after, limit: rowsPerPage });
    items.push(...rows.map(read));
    if (rows.length < rowsPerPage) return items;
    after = rows.at(-1)?.id;
  }
}
