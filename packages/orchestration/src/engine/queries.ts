import { BelayError, type Interrupt, type Outcome, type RunInfo, type RunRow, type Store } from "@agent/contracts";
import { unknownRun } from "../core/errors.ts";
import { type InterruptRecord, isAtRest, recordOf } from "../journal/index-rows.ts";
import { actionsOf } from "../journal/stored-receipt.ts";

// These read index rows, so that their cost does not depend on the length of a journal. Only `actionsOf` may read more.

export async function runRow(store: Store, id: string): Promise<RunRow> {
  const row = await store.run(id);
  if (!row) throw unknownRun(id);
  return row;
}

/** The row, corrected for what can change without a change of status. */
export async function infoOf(store: Store, row: RunRow, willBeDriven: boolean): Promise<RunInfo> {
  const record = recordOf(row);
  const { info } = record;
  const interrupts: Interrupt[] = [];
  for (const interrupt of info.interrupts) if ((await store.interrupt(interrupt.id))?.open) interrupts.push(interrupt);
  if (interrupts.length < info.interrupts.length) {
    // The answer may have come after the row was read, and have moved the run on.
    const latest = await store.run(row.id);
    if (latest && latest.json !== row.json) return infoOf(store, latest, willBeDriven);
  }
  const stalled = !isAtRest(info.status) && !info.imported && !willBeDriven && !(await store.head(row.session))?.leased;
  return { ...info, interrupts, actions: await actionsOf(store, record), ...(stalled && { stalled }) };
}

export function outcomeOf(info: RunInfo): Outcome | undefined {
  const { agent, scope, traceId, title, createdAt, updatedAt, stalled, imported, ...outcome } = info;
  return isAtRest(info.status) ? (outcome as Outcome) : undefined;
}

export function interruptRecordOf(row: { json: string }): InterruptRecord {
  return JSON.parse(row.json) as InterruptRecord;
}

export async function interruptRecord(store: Store, id: string): Promise<InterruptRecord> {
  const row = await store.interrupt(id);
  if (row) return interruptRecordOf(row);
  throw new BelayError("unknown_interrupt", `This store has no interrupt "${id}". belay pending lists the open ones.`);
}
