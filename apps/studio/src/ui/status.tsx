import type { JSX } from "preact";

const tones: Record<string, string> = {
  done: "good",
  ok: "good",
  running: "busy",
  queued: "busy",
  paused: "wait",
  waiting: "wait",
  pending: "wait",
  stalled: "wait",
  cancelling: "wait",
  unknown: "wait",
  "outcome unknown": "wait",
  failed: "bad",
  error: "bad",
  invalid: "bad",
  denied: "bad",
};

/** A badge for the status of a run or a call. */
export function Status({ status }: { status: string }): JSX.Element {
  return <span class={`status ${tones[status] ?? ""}`}>{status}</span>;
}
