import { calls } from "../core/calls.ts";
import type { NewEvent } from "../core/events.ts";
import type { EventRule, Feature, Reaction } from "../core/feature.ts";
import { modelCalls } from "../core/model-calls.ts";
import { runs } from "../core/runs.ts";
import { approvals } from "../features/approvals/approvals.ts";
import { artifacts } from "../features/artifacts/artifacts.ts";
import { boards } from "../features/board/board.ts";
import { budget } from "../features/budget/budget.ts";
import { children } from "../features/children/children.ts";
import { compaction } from "../features/compaction/compaction.ts";
import { corrections } from "../features/corrections/corrections.ts";
import { forks } from "../features/forks/forks.ts";
import { guards } from "../features/guards/guards.ts";
import { handoffs } from "../features/handoffs/handoffs.ts";
import { loops } from "../features/loops/loops.ts";
import { withdrawals } from "../features/pending-calls/withdraw.ts";
import { recall } from "../features/recall/recall.ts";
import { pace } from "../features/refusals/pace.ts";
import { refusals } from "../features/refusals/refusals.ts";
import { reminders } from "../features/reminders/reminders.ts";
import { retries } from "../features/retries/retries.ts";
import { rewinds } from "../features/rewind/rewind.ts";
import { rounds } from "../features/rounds/rounds.ts";
import { searchedInput } from "../features/search/searched-input.ts";
import { sleeps } from "../features/timers/sleeps.ts";
import { unknownOutcomes } from "../features/unknown-outcomes/unknown-outcomes.ts";
import { untrusted } from "../features/untrusted/untrusted.ts";
import { agentKind } from "../kinds/agent/agent.ts";
import { consolidationKind } from "../kinds/consolidation/consolidation.ts";
import { flowKind } from "../kinds/flow/flow.ts";
import { admission } from "./admission.ts";
import { interrupts } from "./interrupts.ts";
import { sessions } from "./sessions.ts";

/**
 * All that the machine is made of. Each event's own rule is applied first, and then the reactions to it in this order,
 * so a feature sees what the kind of run has made of an event.
 */
const features = [
  ...[runs, modelCalls, calls, interrupts, sessions],
  ...[agentKind, flowKind, consolidationKind],
  approvals,
  artifacts,
  boards,
  budget,
  children,
  compaction,
  corrections,
  forks,
  guards,
  handoffs,
  loops,
  pace,
  recall,
  refusals,
  reminders,
  retries,
  rewinds,
  rounds,
  searchedInput,
  sleeps,
  unknownOutcomes,
  untrusted,
  withdrawals,
  // Last, because it puts a run's input into the conversation once all of the above have seen the run start.
  admission,
] as const;

type EventsOf<Part> = Part extends Feature<infer Own, infer _Heard> ? NewEvent<Own> : never;

/** An event of any of the above, before it is given its time. */
export type AnyEvent = EventsOf<(typeof features)[number]>;

/** An event as it is stored. `at` is in Unix milliseconds. */
export type JournalEvent = AnyEvent & { at: number };

/** One feature, seen from outside. The tables are keyed by type, so each function is only ever given its own events. */
type Part = {
  events?: Record<string, EventRule<JournalEvent>>;
  on?: Record<string, Reaction<JournalEvent>>;
  onResult?: Feature["onResult"];
};

const parts = features as readonly Part[];

const rules = new Map(
  parts
    .flatMap(({ events = {} }) => Object.entries(events))
    .map(([type, rule]) => [type, { ...rule, reactions: parts.flatMap(({ on }) => on?.[type] ?? []) }]),
);

export const resultReactions = parts.flatMap(({ onResult }) => onResult ?? []);

/** Undefined for a type of event that this version does not know. */
export function ruleFor(type: string): (EventRule<JournalEvent> & { reactions: Reaction<JournalEvent>[] }) | undefined {
  return rules.get(type);
}
