import type { Json } from "./json.ts";

/** A run with all that it needs to be read elsewhere: its session's journal up to its last event, and what that names. */
export type Recording = {
  format: "belay-recording";
  version: 1;
  runId: string;
  session: string;
  /** What has been taken out. Only a recording that never leaves the process has `nothing`. */
  redacted: "nothing" | "credentials" | "credentials and personal data";
  /** By hash. */
  manifests: Record<string, Json>;
  /** By id. */
  artifacts: Record<string, string>;
  /** As they are stored, each with its own version. */
  events: Json[];
};

/** Gives a copy with what must not leave a store replaced. Redacting twice changes nothing more. */
export type Redactor = { redact<T>(value: T): T; hasMarks(value: unknown): boolean };

/** One event, and the phase in which it left its run. `from` is there if that changed. */
export type StateChange = {
  seq: number;
  at: string;
  runId: string;
  agent: string;
  event: string;
  detail?: string;
  from?: string;
  phase: string;
};

/** Where today's code first parts from a recording. `subject` reads as in "the instructions of step 2". */
export type Difference = { seq: number; runId: string; agent: string; subject: string; recorded: Json; today: Json };

/** `requests` and `decisions` count what was the same. `unchecked` says what the recording could not show. */
export type ReplayCheck = {
  runId: string;
  requests: number;
  decisions: number;
  unchecked: string[];
  difference?: Difference;
};
