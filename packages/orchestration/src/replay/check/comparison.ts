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

/** The current code. Its executor is only ever asked to prepare a call. `standIn` is the provider of a model that has no name offline. */
export type CurrentCode = {
  agents: ReadonlyMap<string, AgentPlan>;
  clock: Clock;
  executor: Executor;
  secrets: Secrets;
  outputFilter: TextFilter;
  version: string;
  standIn: string;
};

/** One event of a run under check. The states are as that run sees them, and `run` is as it was before. */
export type CheckedEvent = {
  event: JournalEvent;
  before: SessionState;
  after: SessionState;
  session: string;
  run: Run;

  current: Manifest;
  recorded: StoredManifest;
  /** What the journal says of the hooks for this event: that one changed its subject, or asked a model. */
  hooks: { altered?: boolean; judged?: boolean };
  code: CurrentCode;
  comparison: Comparison;
  /** The requests that the recording's runs have sent so far. */
  sent: SentRequests;
};

/** Compares after the recording's own redaction, and keeps the first difference. */
export class Comparison {
  readonly redactor: Redactor;
  readonly result: Omit<ReplayCheck, "runId"> = { requests: 0, decisions: 0, unchecked: [] };
  /** Where the next difference would be. */
  place: Pick<Difference, "seq" | "runId" | "agent"> = { seq: 0, runId: "", agent: "" };

  constructor(redactor: Redactor) {
    this.redactor = redactor;
  }

  isSame(recorded: unknown, current: unknown): boolean {
    if (recorded === current || isSameJson(recorded, current)) return true;
    return isSameJson(this.redactor.redact(recorded), this.redactor.redact(current));
  }

  /** Returns whether they are the same. */
  expect(subject: string, recorded: unknown, current: unknown): boolean {
    if (this.isSame(recorded, current)) return true;
    const shown = (value: unknown): Json => JSON.parse(JSON.stringify(this.redactor.redact(value) ?? null));
    this.result.difference ??= { ...this.place, subject, recorded: shown(recorded), today: shown(current) };
    return false;
  }

  /** As `expect`, and counts it. */
  decide(subject: string, recorded: unknown, current: unknown): void {
    if (this.expect(subject, recorded, current)) this.result.decisions++;
  }

  skip(subject: string, reason: string): void {
    this.result.unchecked.push(`${subject} of ${this.place.agent}: ${reason}`);
  }

  /** For a subject that a guard changed, stopped or judged by a model. That cannot be tried again, but the guard must still be there. */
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
