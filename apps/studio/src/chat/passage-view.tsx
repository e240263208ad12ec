import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { isActive } from "../runs/activity.ts";
import { ResumeButton } from "../runs/run-buttons.tsx";
import { RunStatus } from "../runs/run-status.tsx";
import { link } from "../shell/route.ts";
import { cost, counted } from "../text/format.ts";
import { brief } from "../text/prose.tsx";
import { Icon } from "../ui/icon.tsx";
import { Problem } from "../ui/states.tsx";
import { Status } from "../ui/status.tsx";
import type { Turn } from "./conversation.ts";
import type { Passage } from "./passages.ts";
import { Receipt } from "./receipt.tsx";
import { RewindButton } from "./rewind-button.tsx";
import { ThreadView } from "./thread-view.tsx";
import { UserMessage } from "./user-message.tsx";

/** A passage is rendered again only when it has changed, so a long conversation does not slow down a live reply. */
export function PassageView({ passage, isNewest }: { passage: Passage; isNewest: boolean }): JSX.Element {
  const { turn, threads, isFirst, isLast } = passage;
  const { run, transcript } = turn;
  return useMemo(
    () => (
      <div class="turn" aria-busy={isLast && isActive(run)}>
        {isFirst && <UserMessage run={run} input={transcript.input} />}
        <div class="answer stack">
          <p class="speaker">
            <Icon name="run" />
            {run.agent}
            {!isFirst && <span class="muted one-line">goes on with “{brief(run.title)}”</span>}
          </p>
          {threads.map((thread, at) => (
            <ThreadView key={at} thread={thread} />
          ))}
          {isLast && <Outcome turn={turn} />}
          <div class="about">
            {isLast ? <Standing turn={turn} /> : <span>This goes on below.</span>}
            {isLast && (isNewest || run.stalled) && <ResumeButton run={run} />}
            {/* A rewind takes back all that follows the message, so it is offered there and not further down. */}
            {isFirst && <RewindButton run={run} />}
          </div>
        </div>
      </div>
    ),
    [turn, turn.version, threads.length, isLast, isNewest],
  );
}

/** What the turn did, and what went wrong. */
function Outcome({ turn: { run, transcript, streamError } }: { turn: Turn }): JSX.Element {
  return (
    <>
      {!isActive(run) && <Receipt run={run} />}
      {transcript.ending?.status === "failed" && <Problem message={transcript.ending.error.message} />}
      {streamError && !streamError.isTransient && <Problem message={streamError.message} />}
    </>
  );
}

/** The turn's status, and what it has used. */
function Standing({ turn: { run, transcript, streamError } }: { turn: Turn }): JSX.Element {
  const usage = transcript.ending?.usage;
  // The events can be ahead of the run's last report.
  const ended = transcript.ending?.status;
  return (
    <>
      {(ended ?? run.status) !== "done" && (ended ? <Status status={ended} /> : <RunStatus run={run} />)}
      {streamError?.isTransient && <span>Rejoining…</span>}
      {usage && <span>{counted(usage.inputTokens + usage.outputTokens, "token")}</span>}
      {usage?.costUsd ? <span>{cost(usage.costUsd)}</span> : null}
      <a href={link("runs", run.runId)}>Inspect run</a>
    </>
  );
}
