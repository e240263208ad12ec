import type { InterruptRow, Repair, RunRow, Store } from "@agent/contracts";
import { saveSnapshot } from "../../journal/stored-snapshot.ts";
import type { SessionRepair } from "./check-session.ts";
import { foldRows } from "./expected-rows.ts";

/** Rows are written once there are this many, or this many characters of them, so that no write holds the store long. */
const [mostRows, mostLength] = [200, 2_000_000];

/**
 * Writes the rows and the snapshot that a check found wrong, as the journal gives them. The store refuses the rows if
 * the journal has grown since that check, so a newer row is never replaced. Check again to learn what has been put right.
 */
export async function repairSession(store: Store, session: string, repair: SessionRepair): Promise<void> {
  const { head, reordered, strays, manifests } = repair;
  const write = async (change: Omit<Repair, "expectedSeq">): Promise<void> => {
    const { runs, interrupts } = change;
    if (store.repair) await store.repair(session, { ...change, expectedSeq: head.seq });
    else if (runs)
      await store.append(session, { runs, interrupts, expectedSeq: head.seq, events: [], dueAt: head.dueAt });
  };
  // A store keeps the blob that it has, so a damaged manifest would be that of each later run of its agent too.
  if (strays.runs.length + strays.interrupts.length + manifests.length > 0)
    await write({ remove: { ...strays, blobs: manifests } });
  if (repair.runs.size + repair.interrupts.size === 0 && !repair.snapshot) return;

  const places = new Map([...repair.runs.keys()].map((id, at) => [id, at]));
  const runs: RunRow[] = [];
  const interrupts: InterruptRow[] = [];
  let length = 0;
  const flush = async (): Promise<void> => {
    if (length === 0) return;
    length = 0;
    runs.sort((a, b) => (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0));
    const remove = { runs: runs.map(({ id }) => id).filter((id) => reordered.has(id)) };
    await write({ remove, runs: runs.splice(0), interrupts: interrupts.splice(0) });
  };
  const add = async <Row extends { json: string }>(rows: Row[], row: Row): Promise<void> => {
    rows.push(row);
    length += row.json.length;
    if (rows.length === mostRows || length >= mostLength) await flush();
  };
  const state = await foldRows(store, session, head.seq, {
    onRun: (row, seq) => (repair.runs.get(row.id) === seq ? add(runs, row) : undefined),
    onInterrupt: (row, seq) => (repair.interrupts.get(row.id) === seq ? add(interrupts, row) : undefined),
  });
  await flush();
  if (repair.snapshot) await saveSnapshot(store, session, state);
}
