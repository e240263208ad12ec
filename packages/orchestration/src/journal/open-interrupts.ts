import type { Interrupt, Store } from "@agent/contracts";

/** Up to this many interrupts are looked up one by one. For more, listing the session's open ones takes fewer reads. */
const mostLookups = 8;
const rowsPerPage = 1_000;

/** Those of a session's interrupts that have not been answered or closed. */
export async function stillOpen(store: Store, session: string, interrupts: readonly Interrupt[]): Promise<Interrupt[]> {
  const open = new Set<string>();
  if (interrupts.length <= mostLookups) {
    for (const { id } of interrupts) if ((await store.interrupt(id))?.open) open.add(id);
  } else {
    for (let after: string | undefined, isLast = false; !isLast; ) {
      const rows = await store.interrupts({ session, after, limit: rowsPerPage });
      for (const { id } of rows) open.add(id);
      [after, isLast] = [rows.at(-1)?.id, rows.length < rowsPerPage];
    }
  }
  return interrupts.filter(({ id }) => open.has(id));
}
