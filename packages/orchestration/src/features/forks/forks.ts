import type { Message, PreparedCall } from "@agent/contracts";
import type { Fork, Overrides } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { historyOf, itemsOf } from "../../core/history.ts";
import { goalOf } from "../../core/runs.ts";
import { type SessionState, withConversation, withRun } from "../../core/state.ts";
import type { ArtifactState } from "../artifacts/artifacts.ts";
import type { BoardRun } from "../board/board.ts";
import { type Compacted, compactedIn } from "../compaction/compaction.ts";
import type { RecallRun } from "../recall/recall.ts";
import type { UntrustedConversation, UntrustedState } from "../untrusted/untrusted.ts";

// A fork is a new session that starts from a step of another run. That run may have gone on to change things, so in a
// fork every call that is not a read needs approval.

/** What a fork's session starts with: the conversation as it stood, and what was known about it. */
export type KeptConversation = Pick<
  UntrustedConversation,
  "writes" | "opening" | "hasShownPending" | "holdsUntrusted"
> & {
  history: Message[];
  compacted: Compacted;
  untrusted?: string;
  hasArtifacts?: boolean;
};

/** The first event of a fork's session. */
export type ForkEvents = { "session.forked": { conversation: KeptConversation } };

export type ForkState = SessionState & { overrides?: Overrides };

/** `fork` is kept until the run has started. */
export type ForkRun = BoardRun & RecallRun & { fork?: Fork };

export const forks: Feature<ForkEvents> = {
  events: {
    "session.forked": {
      required: ["conversation"],
      applyToSession(state, event): UntrustedState & ArtifactState {
        const { untrusted, hasArtifacts, history, ...kept } = event.conversation;
        const next = withConversation(state, { ...kept, history: historyOf([...history]) });
        return { ...next, untrusted, hasArtifacts, origin: "fork" };
      },
    },
  },
  on: {
    "run.queued": (state, run: ForkRun, { fork, input }): ForkState => {
      if (!fork) return state;
      const goal = goalOf(fork.goal ? [fork.goal] : input, fork.value);
      return { ...withRun(state, run, { fork, goal }), overrides: fork.overrides };
    },
  },
};

/** The part of a conversation that a fork of it keeps. `state` is the session that it is in. */
export function keptOf(conversation: UntrustedConversation, state: UntrustedState & ArtifactState): KeptConversation {
  const { history, writes, opening, hasShownPending, holdsUntrusted } = conversation;
  const known = { compacted: compactedIn(conversation), writes, opening, hasShownPending, holdsUntrusted };
  return { history: itemsOf(history), ...known, untrusted: state.untrusted, hasArtifacts: state.hasArtifacts };
}

/** Gives a run that is starting what it takes over from the run that it was forked from. */
export function withInheritance(state: SessionState, run: ForkRun): SessionState {
  if (!run.fork) return state;
  const { step, settled = [], board } = run.fork;
  const steps = run.config?.isFlow ? settled.length : step - 1;
  return withRun(state, run, { fork: undefined, board, steps, hasRecalled: step > 1 });
}

/** The agent's model and instructions in this session, where a fork has replaced them. */
export function overridesFor({ overrides }: ForkState, agent: string): { model?: string; instructions?: string } {
  return {
    model: overrides?.model,
    instructions: overrides?.instructions?.findLast((one) => one.agent === agent)?.text,
  };
}

/** Why the call needs approval, if it does for being in a fork. */
export function forkReason({ origin }: SessionState, { effect }: PreparedCall): string | undefined {
  if (origin !== "fork" || effect === "read") return undefined;
  return "This is a fork, and the run that it came from may already have made this change.";
}
