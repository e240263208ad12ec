import { BelayError, isRecord } from "@agent/contracts";
import { type JournalEvent, ruleFor } from "../machine/features.ts";

export type Migration = (event: Record<string, unknown>) => Record<string, unknown>;

/** Entry `n` turns an event of version `n + 1` into the next version. Stored text is never rewritten. */
const migrations: readonly Migration[] = [];

export const formatVersion = migrations.length + 1;

/** The text that is stored for an event: JSON that starts with the format's version. */
export function encode(event: JournalEvent): string {
  return `{"v":${formatVersion},${JSON.stringify(event).slice(1)}`;
}

/** Where an event is stored, for error messages. */
export type Place = { session: string; seq: number };

/**
 * Parses a stored event and migrates it to the current format. Returns undefined for a type or a version that only a
 * newer Belay knows. Throws `journal_damaged` for text that is not an event.
 */
export function decode(text: string, place: Place, steps = migrations): JournalEvent | undefined {
  let stored: unknown;
  try {
    stored = JSON.parse(text);
  } catch (cause) {
    throw damaged(place, cause);
  }
  if (!isRecord(stored)) throw damaged(place);
  const { v: version, ...fields } = stored;
  if (typeof version !== "number" || !Number.isInteger(version) || version < 1) throw damaged(place);
  if (version > steps.length + 1) return undefined;

  const event = steps.slice(version - 1).reduce((older, migrate) => migrate(older), fields);
  if (typeof event.type !== "string") throw damaged(place);
  const rule = ruleFor(event.type);
  if (!rule) return undefined;
  const whole = rule.required.every((field) => fits(field, event[field]));
  if (!whole || typeof event.run !== "string" || typeof event.at !== "number") throw damaged(place);
  return event as JournalEvent;
}

/** Fields that are of one type in every event that needs them, and that readers use without looking. */
const textFields = new Set(["agent", "call", "tool", "model", "parent", "inputHash", "traceId"]);
const recordFields = new Set(["terms", "ending", "usage", "prepared", "result", "error", "answer", "conversation"]);

function fits(field: string, value: unknown): boolean {
  if (textFields.has(field)) return typeof value === "string";
  return recordFields.has(field) ? isRecord(value) : value !== undefined;
}

export function damaged({ session, seq }: Place, cause?: unknown): BelayError {
  const message = `Event ${seq} of session "${session}" is damaged. Restore the store from a backup, or delete the session and use another. belay verify lists all that is damaged.`;
  return new BelayError("journal_damaged", message, { cause });
}

export function tooNew({ session, seq }: Place): BelayError {
  const message = `Event ${seq} of session "${session}" was written by a newer Belay. Nothing was changed. Upgrade belay-agent to continue it.`;
  return new BelayError("newer_format", message);
}

/**
 * Returns a function that is given a session's events in order, and says whether each is of this run or a descendant.
 */
export function familyFilter(runId: string): (event: JournalEvent) => boolean {
  const family = new Set([runId]);
  return (event) => {
    if (event.type === "child.queued" && family.has(event.parent)) family.add(event.run);
    return family.has(event.run);
  };
}
