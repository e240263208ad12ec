import { BelayError, isRecord } from "@agent/contracts";
import type { EventType, JournalEvent } from "./events.ts";

export type Migration = (event: Record<string, unknown>) => Record<string, unknown>;

/** Entry `n` turns an event of version `n + 1` into the next version. Stored text is never rewritten. */
const migrations: readonly Migration[] = [];

export const formatVersion = migrations.length + 1;

/** The fields that each kind must have, checked as events come out of a store. */
const requiredFields: Record<EventType, readonly string[]> = {
  "run.queued": ["agent", "input", "inputHash", "traceId"],
  "run.resumed": [],
  "run.stopping": ["ending"],
  "run.started": ["terms"],
  "child.queued": ["parent", "call", "agent", "input"],
  "run.handed": ["agent"],
  "step.reached": ["call", "tool", "prepared"],
  "board.written": ["key", "value"],
  "run.continued": ["terms"],
  "run.recovered": [],
  "run.paused": [],
  "run.finished": ["ending", "usage"],
  "model.started": ["step", "attempt", "model"],
  "model.replied": ["step", "content", "finish", "usage"],
  "model.failed": ["error", "usage"],
  "input.checked": [],
  "request.changed": ["change"],
  "guard.charged": ["usage"],
  "guard.altered": [],
  "guard.held": ["held"],
  "tool.held": ["call", "tool", "result", "message", "durationMs"],
  "summary.started": ["model", "tokens", "cut"],
  "context.compacted": ["from", "pinned", "summary", "carried", "trimmed", "tokensAfter"],
  "memory.recalled": ["text"],
  "memory.saved": ["memories"],
  "session.cleared": [],
  "session.forked": ["conversation"],
  "session.imported": [],
  "run.revised": ["terms"],
  "text.retracted": [],
  "loop.noticed": ["message"],
  "tool.prepared": ["call", "tool", "prepared"],
  "tool.started": ["call", "tool", "attempt"],
  "tool.failed": ["call", "tool", "error"],
  "tool.doubted": ["call", "tool", "reason", "error"],
  "tool.finished": ["call", "tool", "result", "durationMs"],
  "tool.late": ["call", "tool", "key", "attempt", "result", "durationMs"],
  "tool.lingering": ["key", "attempt", "until"],
  "tool.reconciled": ["call", "tool", "finding"],
  "tool.withdrawn": ["call", "tool"],
  "interrupt.opened": ["call", "interrupt"],
  "interrupt.answered": ["interrupt", "answer"],
  "interrupt.closed": ["interrupt", "reason"],
  "interrupt.announced": ["interrupt"],
  "interrupt.reminded": ["interrupt"],
};

export function encode(event: JournalEvent): string {
  return `{"v":${formatVersion},${JSON.stringify(event).slice(1)}`;
}

export type Place = { session: string; seq: number };

/** Undefined for a kind or a version that a newer Belay wrote. Throws for text that is no event. */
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
  if (!Object.hasOwn(requiredFields, event.type)) return undefined;
  const whole = requiredFields[event.type as EventType].every((field) => event[field] !== undefined);
  if (!whole || typeof event.run !== "string" || typeof event.at !== "number") throw damaged(place);
  return event as JournalEvent;
}

export function damaged({ session, seq }: Place, cause?: unknown): BelayError {
  const message = `Event ${seq} of session "${session}" is damaged. Restore the store from a backup, or use another session.`;
  return new BelayError("journal_damaged", message, { cause });
}

export function tooNew({ session, seq }: Place): BelayError {
  const message = `Event ${seq} of session "${session}" was written by a newer Belay. Nothing was changed. Upgrade belay-agent to continue it.`;
  return new BelayError("newer_format", message);
}
