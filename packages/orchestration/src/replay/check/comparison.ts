import {
  type Clock,
  type Difference,
  type Executor,
  isSameJson,
  type Json,
  type Redactor,
  type ReplayCheck,
  type Secrets,
  type TextFilter,
} from "@agent/contracts";
import type { AgentPlan, Manifest } from "../../core/agent-plan.ts";
import type { Run, SessionState } from "../../core/state.ts";
import type { Guarding, HookName, Passed } from "../../features/guards/hooks.ts";
import type { StoredManifest } from "../../journal/manifest.ts";
import type { JournalEvent } from "../../machine/features.ts";
import { guardingFor } from "../../machine/hook-context.ts";
import type { SentRequests } from "../recording.ts";

/**
 * The code that a recording is checked against. Its executor is only ever asked to prepare a call. `standIn` is the
 * provider's name on a model that cannot be resolved offline, as with `auto`.
 */
export type CurrentCode = {
  agents: ReadonlyMap<string, AgentPlan>;
  clock: Clock;
  executor: Executor;
  secrets: Secrets;
  outputFilter: TextFilter;
  version: string;
  standIn: string;
};

/**
 * One recorded event, with all that is needed to check it. `before` and `after` hold the run's own conversation, and
 * `run` is as it was before the event. `current` and `recorded` are its manifests now and in the recording.
 */
export type CheckedEvent = {
  event: JournalEvent;
  before: SessionState;
  after: SessionState;
  session: string;
  run: Run;

  current: Manifest;
  recorded: StoredManifest;
  /** What the journal says about this event's hooks: that one `altered` its subject, or had it `judged` by a model. */
  hooks: { altered?: boolean; judged?: boolean };
  code: CurrentCode;
  comparison: Comparison;
  /** The requests that the recording's runs have sent so far. */
  sent: SentRequests;
};

/**
 * Compares recorded values with those of the current code, and keeps the first difference. Both sides are redacted as
 * the recording was, so that redaction itself makes no difference.
 */
export class Comparison {
  readonly redactor: Redactor;
  readonly result: Omit<ReplayCheck, "runId"> = { requests: 0, decisions: 0, unchecked: [] };
  /** The event that is being checked, which is where a difference is reported. */
  place: Pick<Difference, "seq" | "runId" | "agent"> = { seq: 0, runId: "", agent: "" };

  constructor(redactor: Redactor) {
    this.redactor = redactor;
  }

  isSame(recorded: unknown, current: unknown): boolean {
    if (recorded === current || isSameJson(recorded, current)) return true;
    return isSameJson(this.redactor.redact(recorded), this.redactor.redact(current));
  }

  /** Returns whether the two values are the same, and notes the difference if they are not. */
  expect(subject: string, recorded: unknown, current: unknown): boolean {
    if (this.isSame(recorded, current)) return true;
    const shown = (value: unknown): Json => JSON.parse(JSON.stringify(this.redactor.redact(value) ?? null));
    this.result.difference ??= { ...this.place, subject, recorded: shown(recorded), today: shown(current) };
    return false;
  }

  /** The same as `expect`, but a match is counted among the decisions that were checked. */
  decide(subject: string, recorded: unknown, current: unknown): void {
    if (this.expect(subject, recorded, current)) this.result.decisions++;
  }

  /** Notes that something could not be checked, and why. */
  skip(subject: string, reason: string): void {
    this.result.unchecked.push(`${subject} of ${this.place.agent}: ${reason}`);
  }

  /**
   * Skips something that a guard changed, blocked or had a model judge, since the recording does not hold enough to try
   * that again. It still counts as a difference if the current code no longer has such a guard.
   */
  skipGuards(subject: string, { recorded, current }: CheckedEvent, ...hooks: HookName[]): void {
    const { middleware } = current.agent;
    const names = middleware.map(({ name }) => name ?? null);
    const isGone =
      recorded.middleware?.some((name) => !names.includes(name)) ||
      !middleware.some((one) => hooks.some((hook) => one[hook]));
    if (isGone) this.expect(`the guards on ${subject}`, { acted: recorded.middleware }, { present: names });
    else this.skip(subject, "a guard changed it, stopped it or had a model judge it");
  }
}

/** The current middleware, set up to be called as it would have been at this event. */
export function guardingAt({ current, run, session, before, code: { clock } }: CheckedEvent): Guarding {
  const { guarding } = guardingFor(current.agent, { run, session, state: before }, new AbortController().signal, clock);
  return { ...guarding, context: { ...guarding.context, replaying: true } };
}

export type Verdict = "passes" | "asks a person" | "is corrected" | "is blocked";

export function verdictOf({ block, correction, asks }: Partial<Passed<unknown>>): Verdict {
  return block ? "is blocked" : correction ? "is corrected" : asks ? "asks a person" : "passes";
}

export function isBlock({ code }: { code: string }): boolean {
  return code === "blocked" || code === "guard_failed";
}
