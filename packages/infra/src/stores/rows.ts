import type { InterruptRow, RunRow, SessionRow } from "@agent/contracts";

// The index rows as SQLite and PostgreSQL return them, and their conversion to the `Store` port's rows.

type RowRecord = { id: string; session: string; scope: string | null; json: string };
export type RunRecord = RowRecord & { status: string };
export type InterruptRecord = RowRecord & { open: number | boolean };
export type SessionRecord = { name: string; scope: string | null; seq: number; updated_at: number };

function toRow({ id, session, scope, json }: RowRecord): Omit<RunRow, "status"> {
  return { id, session, ...(scope !== null && { scope }), json };
}

export function toRunRow(record: RunRecord): RunRow {
  return { ...toRow(record), status: record.status };
}

export function toInterruptRow(record: InterruptRecord): InterruptRow {
  return { ...toRow(record), open: Boolean(record.open) };
}

export function toSessionRow({ name, scope, seq, updated_at }: SessionRecord): SessionRow {
  return { session: name, ...(scope !== null && { scope }), seq, updatedAt: updated_at };
}
