import type { Json } from "./json.ts";

/**
 * A run in a form that can be read without its store: the session's journal up to the run's last event, with the
 * manifests and artifacts that those events refer to.
 */
export type Recording = {
  format: "belay-recording";
  version: 1;
  runId: string;
  session: string;
  /** What has been removed from the recording. `nothing` is only for a recording that never leaves the process. */
  redacted: "nothing" | "credentials" | "credentials and personal data";
  /** The manifests, by their hash. A manifest lists what a run depends on, such as its instructions and tools. */
  manifests: Record<string, Json>;
  /** The full text of each tool result that was too long for the model, by its id. */
  artifacts: Record<string, string>;
  /** The journal's events as they are stored, each with its own format version. */
  events: Json[];
};

/**
 * `redact` gives a copy in which each sensitive value is replaced by a mark such as `[redacted]`, and `hasMarks` says
 * whether a value holds such a mark. Redacting twice changes nothing more.
 */
export type Redactor = { redact<T>(value: T): T; hasMarks(value: unknown): boolean };

/**
 * One event, and the phase that its run was in afterwards. If the event changed the phase, `from` is the earlier one.
 */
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

/**
 * The first place where the current code behaves differently from a recording. `subject` is a phrase such as "the
 * instructions of step 2".
 */
export type Difference = { seq: number; runId: string; agent: string; subject: string; recorded: Json; today: Json };

/**
 * The result of checking a recording against the current code. `requests` and `decisions` count those that matched.
 * `unchecked` lists what could not be checked from the recording.
 */
export type ReplayCheck = {
  runId: string;
  requests: number;
  decisions: number;
  unchecked: string[];
  difference?: Difference;
};
