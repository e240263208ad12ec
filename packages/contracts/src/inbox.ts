import type { JsonSchema } from "./json.ts";
import type { Answer, CloseReason, Interrupt, RunAction } from "./run.ts";

/** Selects interrupts by what they are about. */
export type InterruptFilter = {
  /** Only those of this kind. */
  kind?: Interrupt["kind"];
  /** Only those about a call to this tool. */
  tool?: string;
  /** Only those whose top-level run this agent has had. */
  agent?: string;
  /**
   * Only those that hold each of these words, whatever the case or accents: in their id, tool, message, arguments and
   * answer, or else in their run's input and output.
   */
  text?: string;
};

/** Selects interrupts that have ended. */
export type AnswerFilter = InterruptFilter & {
  /** Only those that got an answer of this type. */
  answer?: Answer["type"];
  /** Only those whose answer has this `by`. */
  by?: string;
};

/** An interrupt, with how it ended and what came of that. It is still open if it has neither `answer` nor `closed`. */
export type InterruptInfo = Interrupt & {
  /** The agent of the top-level run. */
  agent: string;
  scope?: string;
  /** The id of the run's user. */
  user?: string;
  openedAt: string;
  answer?: Answer;
  closed?: CloseReason;
  /** When it was answered or closed. */
  closedAt?: string;
  /** What has become of the call, once the interrupt has ended. A question has none, nor has a guard's hold on a whole run. */
  result?: { status: RunAction["status"]; output?: string };
};

/** Something that was said or done before an interrupt. `name` is the agent's or the tool's. */
export type ConversationLine = {
  role: "user" | "assistant" | "tool";
  name?: string;
  text: string;
  /** Marks the input of the run that the interrupt holds up. */
  isRequest?: true;
};

/** All that a person needs in order to answer an interrupt. */
export type InterruptDetail = InterruptInfo & {
  /** The JSON Schema of the tool's arguments, as the model was given it. */
  inputSchema?: JsonSchema;
  /** The latest of what led to the interrupt, oldest first. `isPartial` means that there was more. */
  conversation?: { lines: ConversationLine[]; isPartial: boolean };
};

/** How the inbox stands: `open` is how many interrupts wait for an answer. */
export type InboxState = { open: number };
