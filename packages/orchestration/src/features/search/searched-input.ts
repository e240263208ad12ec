import type { Message } from "@agent/contracts";
import type { EventOf } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { goalOf } from "../../core/runs.ts";
import { type Run, type SessionState, withRun } from "../../core/state.ts";
import type { ForkRun } from "../forks/forks.ts";
import type { GuardEvents } from "../guards/guards.ts";

// A search finds a run by what its input says. That leaves out what a customer is not shown, who could otherwise learn
// it by searching: system messages, tools' calls and results, and the messages that a chat's history hides.

/** `isShown` tells, for each message of the input, whether a chat's history shows it. Absent if all are shown. */
export type SearchedInput = Readonly<{ text: string; isShown?: readonly boolean[] }>;

/** Most inputs are only their run's goal, and those are not kept a second time. */
type SearchedRun = Run & { searched?: SearchedInput };

export const searchedInput: Feature<object, GuardEvents> = {
  on: {
    "run.queued": (state, run, event) => kept(state, run, queuedInput(event), run.goal.text),
    "input.checked": (state, run: ForkRun, { input }) =>
      input && !run.fork?.goal ? kept(state, run, replacedInput(inputOf(run), input), goalOf(input).text) : state,
  },
};

export function inputOf({ searched, goal }: SearchedRun): SearchedInput {
  return searched ?? { text: goal.text };
}

export function queuedInput({ input, messageIds, fork }: EventOf<"run.queued">): SearchedInput {
  if (fork?.goal) return { text: said([fork.goal]) };
  if (!messageIds?.includes(null)) return { text: said(input) };
  const isShown = input.map((_, at) => messageIds[at] !== null);
  return { text: said(input.filter((_, at) => isShown[at])), isShown };
}

/** The input once a guard has put these messages in its place. What the guard took out can no longer be found. */
export function replacedInput({ isShown }: SearchedInput, input: readonly Message[]): SearchedInput {
  if (!isShown) return { text: said(input) };
  // If the guard has added or removed messages, the hidden ones cannot be told apart, so only the goal counts.
  return { text: isShown.length === input.length ? said(input.filter((_, at) => isShown[at])) : goalOf(input).text };
}

function kept(state: SessionState, run: SearchedRun, input: SearchedInput, goal: string): SessionState {
  const searched = input.text === goal && !input.isShown ? undefined : input;
  return searched === run.searched ? state : withRun(state, run, { searched });
}

/** The words of the user and the assistant, and the names of attached files. */
function said(messages: readonly Message[]): string {
  const texts: string[] = [];
  for (const { role, content } of messages) {
    if (role !== "user" && role !== "assistant") continue;
    for (const part of content) {
      if (part.type === "text") texts.push(part.text);
      else if (part.type === "file" && part.name) texts.push(part.name);
    }
  }
  return texts.join("\n");
}
