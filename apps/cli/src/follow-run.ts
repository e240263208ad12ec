import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, type Outcome, type RunEvent } from "@agent/contracts";
import type { RunHandle } from "@agent/interface";
import { aboutStoredRun, isOutage } from "@agent/interface/host";
import { exitCodes } from "./exit-codes.ts";
import type { Invocation } from "./invocation.ts";
import { Lines } from "./lines.ts";
import { promptForAnswer } from "./prompt-for-answer.ts";
import { ChildRuns } from "./render/child-runs.ts";
import { eventLine } from "./render/event-line.ts";
import { pauseNotes, runsAhead, sessionNextSteps } from "./render/next-steps.ts";
import { receiptLines } from "./render/receipt.ts";
import { answerText, brief, usageLine } from "./render/text.ts";

export type FollowOptions = {
  /**
   * Whether the model's text is shown as it arrives. It is not when output is piped, since a failed attempt's text
   * could not be retracted.
   */
  streams: boolean;
  /** The id of the last event before this command began. Only later events are shown. */
  after?: string;
  /** The user's input, if a person is there to answer interrupts. */
  lines?: Lines;
};

type FollowResult = { outcome: Outcome<unknown>; answerShown: boolean; lastId?: string };

/** Shows a run until it ends, or pauses on an interrupt that is not answered at this terminal. */
export async function followRun(
  run: RunHandle<unknown>,
  invocation: Invocation,
  following: FollowOptions,
): Promise<FollowResult> {
  const { streams, lines } = following;
  const leftWaiting = new Set<string>();
  for (let { after } = following; ; ) {
    const followed = await showUntilOutcome(run, invocation, { streams, after });
    const { status, interrupts } = followed.outcome;
    if (!lines || status !== "paused") return followed;
    let isAnswered = false;
    for (const interrupt of interrupts.filter(({ id }) => !leftWaiting.has(id))) {
      isAnswered = await promptForAnswer(interrupt, invocation, lines);
      if (isAnswered) break;
      leftWaiting.add(interrupt.id);
    }
    if (!isAnswered) return followed;
    after = followed.lastId;
  }
}

export async function storedEvents(run: RunHandle<unknown>): Promise<RunEvent[]> {
  const events: RunEvent[] = [];
  for await (const event of run.events({ follow: false })) events.push(event);
  return events;
}

/** Ctrl-C cancels the run, and a second Ctrl-C leaves at once. */
async function showUntilOutcome(
  run: RunHandle<unknown>,
  { runtime, terminal }: Invocation,
  { streams, after }: FollowOptions,
): Promise<FollowResult> {
  const writing = new Set<string>();
  let cancelled = false;
  const cancel = (): void => {
    if (cancelled) process.exit(exitCodes.cancelled);
    cancelled = true;
    terminal.progress(
      writing.size > 0
        ? "Cancelling. A write that has started is left to finish; Ctrl-C again leaves now."
        : "Cancelling.",
    );
    runtime.cancel(run.id).catch((error) => terminal.progress(`${messageOf(error)} Ctrl-C again leaves now.`));
  };

  let streamed = false;
  const children = new ChildRuns();
  const stored: RunEvent[] = [];
  const show = (event: RunEvent): void => {
    if (event.id) stored.push(event);
    children.onEvent(event);
    if (event.type === "tool.started") writing.add(event.data.callId);
    else if (event.type === "tool.finished" || event.type === "tool.failed") writing.delete(event.data.callId);
    // A child run's text is not shown: several children can write at once, and their text is meant for their parent.
    if (event.parentRunId === undefined) showText(event);
    else if (event.type === "run.queued") writing.delete(event.data.callId ?? "");
    // A failure that ends the run is reported once, with its next step.
    const line = event.type === "model.failed" && !event.data.retryAt ? undefined : eventLine(event);
    if (line) terminal.progress(children.line(event, line));
  };
  const showText = (event: RunEvent): void => {
    if (event.type === "model.started" || event.type === "run.handed") streamed = false;
    else if (event.type === "text.retracted" && streamed && !cancelled) {
      terminal.progress("(The text above was withdrawn.)");
      streamed = false;
    } else if (event.type === "text.delta" && streams) {
      terminal.stream(event.data.text);
      streamed = true;
    } else if (event.type === "model.finished" && !streamed && event.data.calls.length > 0 && event.data.text.trim()) {
      terminal.progress(brief(event.data.text, 400));
    }
  };

  /** Leaving during an outage would lose the result of a write, which only this process holds. So it waits. */
  const showAll = async (first: AsyncIterable<RunEvent>): Promise<void> => {
    for (let events = first, isTold = false; ; isTold = true) {
      try {
        for await (const event of events) show(event);
        return;
      } catch (error) {
        if (!isOutage(error) || writing.size === 0) throw error;
        if (!isTold) terminal.progress(`${error.message}\nWaiting for the store, so that a call's result is not lost.`);
        await sleep(1000);
        events = run.events({ after: stored.at(-1)?.id ?? after });
      }
    }
  };

  process.on("SIGINT", cancel);
  try {
    const events = run.events({ after });
    if (after !== undefined) for (const event of await storedEvents(run)) children.onEvent(event);
    for (const line of await runsAhead(run, runtime)) terminal.progress(line);
    await showAll(events);
    terminal.endLine();
    const outcome = await run.outcome();
    for (const line of pauseNotes(outcome, stored)) terminal.progress(line);
    return { outcome, answerShown: streamed, lastId: stored.at(-1)?.id ?? after };
  } finally {
    process.off("SIGINT", cancel);
  }
}

/**
 * Follows a run, then prints its result, its actions and the next steps. Returns the command's exit code. With `asks`,
 * a person at the terminal is prompted to answer the run's interrupts.
 */
export async function reportRun(
  run: RunHandle<unknown>,
  invocation: Invocation,
  { after, asks }: { after?: string; asks?: boolean } = {},
): Promise<number> {
  const { terminal } = invocation;
  terminal.progress(`run ${run.id}, session ${run.session}`);
  const streams = process.stdout.isTTY && !terminal.json;
  const lines = asks && terminal.canAsk ? new Lines() : undefined;
  try {
    const following = followRun(run, invocation, { streams, after, lines });
    const { outcome, answerShown } = await following.finally(() => lines?.close());
    terminal.result(outcome, outcome.status === "done" && !answerShown ? answerText(outcome.output) : "");
    const summary = [...receiptLines(outcome.actions), `${outcome.status}: ${usageLine(outcome.usage)}`];
    terminal.progress([...summary, ...(await sessionNextSteps(run, invocation))].join("\n"));
    return exitCodes[outcome.status];
  } catch (error) {
    throw aboutStoredRun(error, { runId: run.id, session: run.session });
  }
}
