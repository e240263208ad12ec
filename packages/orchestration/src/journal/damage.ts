import { BelayError, isBelayError } from "@agent/contracts";
import { damaged, type Place } from "./codec.ts";

/** Is told of each session that a list or a total has left out, in whole or in part, because of this error. */
export type OnDamage = (session: string, error: BelayError) => void;

/** Whether the error says that something which one session stored cannot be read. */
export function isDamage(error: unknown): error is BelayError {
  return isBelayError(error) && (error.code === "journal_damaged" || error.code === "row_damaged");
}

/** What `read` gives, or undefined if it meets damage. Any other error is thrown. */
export async function unlessDamaged<T>(
  session: string,
  onDamage: OnDamage,
  read: () => T | Promise<T>,
): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    if (!isDamage(error)) throw error;
    onDamage(session, error);
    return undefined;
  }
}

/** What `use` makes of a stored event. If it throws, the event is of the wrong shape, and is reported as damaged. */
export function orDamaged<T>(place: Place, use: () => T): T {
  try {
    return use();
  } catch (cause) {
    throw damaged(place, cause);
  }
}

/** The message names no session, since a caller of any scope can get it by starting a run with the same id. */
export function damagedRow(of: "run" | "interrupt", id: string): BelayError {
  return new BelayError("row_damaged", `The index row of ${of} "${id}" is damaged. ${rebuild}`);
}

export function missingRows(session: string): BelayError {
  return new BelayError("row_damaged", `The index rows of session "${session}" are missing. ${rebuild}`);
}

const rebuild = "Rebuild from the journal with belay verify --repair, or delete the session.";
