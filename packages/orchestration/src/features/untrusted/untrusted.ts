import type { PreparedCall } from "@agent/contracts";
import type { CallResult } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { mapItems } from "../../core/paged.ts";
import { type Call, type Conversation, type SessionState, withConversation, withRun } from "../../core/state.ts";

// A result that a stranger could have written may steer the model. Once a session holds one, a call that changes
// anything needs a person's approval.

/**
 * `untrusted` names the tool that gave the first such result. It outlasts compaction, since a summary can carry an
 * instruction.
 */
export type UntrustedState = SessionState & { untrusted?: string };

/** A child's answer is untrusted if its own conversation holds an untrusted result. */
export type UntrustedConversation = Conversation & { holdsUntrusted?: boolean };

/** `afterUntrusted` is the session's `untrusted` when the model asked for the call. */
type UntrustedCall = Call & { afterUntrusted?: string };

export const untrusted: Feature = {
  on: {
    "model.replied"(state: UntrustedState, run) {
      if (state.untrusted === undefined) return state;
      const calls = mapItems(run.calls, (call): UntrustedCall => ({ ...call, afterUntrusted: state.untrusted }));
      return withRun(state, run, { calls });
    },
  },
  onResult: (state, _run, { tool }, result) => withUntrusted(state, tool, result),
};

/** Marks the session and the conversation, if this result of `tool` is untrusted. */
export function withUntrusted(state: UntrustedState, tool: string, result: CallResult): UntrustedState {
  if (!result.untrusted) return state;
  const marked = withConversation<UntrustedConversation>(state, { holdsUntrusted: true });
  return { ...marked, untrusted: state.untrusted ?? tool };
}

export function hasUntrusted(state: UntrustedState): boolean {
  return state.untrusted !== undefined;
}

/** Why the call needs approval, if a stranger's text may be the reason that the model wants to change something. */
export function untrustedReason({ afterUntrusted }: UntrustedCall, prepared: PreparedCall): string | undefined {
  if (afterUntrusted === undefined || prepared.effect === "read" || prepared.allowAfterUntrusted) return undefined;
  return `The conversation holds untrusted content from ${afterUntrusted}, which may have steered the model. Check that the user wants this.`;
}
