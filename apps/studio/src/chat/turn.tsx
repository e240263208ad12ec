import type { Message, RunEvent, RunInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ApiError } from "../api/client.ts";
import { followRun } from "../api/follow-run.ts";
import { isActive } from "../runs/activity.ts";
import { ResumeButton } from "../runs/run-buttons.tsx";
import { link } from "../shell/route.ts";
import { cost, counted } from "../text/format.ts";
import { Prose } from "../text/prose.tsx";
import { Icon } from "../ui/icon.tsx";
import { Problem } from "../ui/states.tsx";
import { Status } from "../ui/status.tsx";
import { Receipt } from "./receipt.tsx";
import { RewindButton } from "./rewind-button.tsx";
import { ThreadView } from "./thread-view.tsx";
import { Transcript } from "./transcript.ts";

/**
 * One run of a conversation. A run that `isBehind` another opens no event stream yet, since a browser allows only a few
 * connections.
 */
export function Turn({ run, isBehind, isLast }: { run: RunInfo; isBehind: boolean; isLast: boolean }): JSX.Element {
  const [{ transcript }, setShown] = useState<{ transcript?: Transcript }>({});
  const [streamError, setStreamError] = useState<ApiError>();
  useEffect(() => {
    if (isBehind) return undefined;
    const stopping = new AbortController();
    const transcript = new Transcript();
    const onEvent = (event: RunEvent): void => {
      transcript.onEvent(event);
      // The transcript changes in place, so it is wrapped in a new object to make the component render.
      setShown({ transcript });
    };
    void followRun(
      run,
      { onEvent, onConnect: () => transcript.forgetDeltas(), onError: setStreamError },
      stopping.signal,
    );
    return () => stopping.abort();
  }, [run.runId, isBehind]);

  const thread = transcript?.root;
  const ending = thread?.ending;
  const usage = ending?.usage;
  const status = ending?.status ?? (run.stalled ? "stalled" : run.status);
  const said = thread ? inputText(thread.input) : run.title;
  return (
    <div class="turn" aria-busy={isActive(run)}>
      {said && (
        <div class="said">
          <span class="unseen">User:</span>
          <Prose text={said} foldAt={4000} />
        </div>
      )}
      {!said && thread && <p class="muted small">This goes on from the kept steps of another run.</p>}
      <div class="answer stack">
        <p class="speaker">
          <Icon name="run" />
          {run.agent}
        </p>
        {thread && <ThreadView thread={thread} />}
        {!isActive(run) && <Receipt actions={run.actions} />}
        {ending?.status === "failed" && <Problem message={ending.error.message} />}
        {streamError && !streamError.isTransient && <Problem message={streamError.message} />}
        <div class="about">
          {status !== "done" && <Status status={status} />}
          {streamError?.isTransient && <span>Rejoining…</span>}
          {usage && <span>{counted(usage.inputTokens + usage.outputTokens, "token")}</span>}
          {usage?.costUsd ? <span>{cost(usage.costUsd)}</span> : null}
          <a href={link("runs", run.runId)}>Inspect run</a>
          {(isLast || run.stalled) && <ResumeButton run={run} />}
          <RewindButton run={run} />
        </div>
      </div>
    </div>
  );
}

function inputText(input: readonly Message[]): string {
  const parts = input.findLast((message) => message.role === "user")?.content ?? [];
  return parts.map((part) => (part.type === "text" ? part.text : `[${part.type}: ${part.mediaType}]`)).join("\n");
}
