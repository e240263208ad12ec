import type { Interrupt, RunInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { address, get } from "../api/client.ts";
import { link } from "../shell/route.ts";
import { brief } from "../text/prose.tsx";
import { Time } from "../ui/time.tsx";

/**
 * Shows the request that led to an interrupt. That never changes, so it is loaded once. The links work even if loading
 * fails.
 */
export function Origin({ interrupt }: { interrupt: Interrupt }): JSX.Element {
  const { rootRunId, runId, session } = interrupt;
  const [run, setRun] = useState<RunInfo>();
  useEffect(() => {
    get<RunInfo>(address(["runs", rootRunId])).then(setRun, () => {});
  }, [rootRunId]);
  return (
    <div class="origin">
      <p class="one-line">{run?.title ? <q dir="auto">{brief(run.title)}</q> : "…"}</p>
      <p class="about">
        {run && <span>{runId === rootRunId ? run.agent : `a sub-agent of ${run.agent}`}</span>}
        {run?.scope && <span>scope {brief(run.scope)}</span>}
        {run?.user && <span>user {brief(run.user)}</span>}
        {run && <Time at={run.createdAt} />}
        <a href={link("runs", rootRunId)}>Run</a>
        <a href={link("chat", session)}>Conversation</a>
      </p>
    </div>
  );
}
