import type { Interrupt, InterruptInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { link } from "../shell/route.ts";
import { useCan } from "../shell/studio.ts";
import { brief } from "../text/prose.tsx";
import { Moment } from "./moment.tsx";

/** Whose interrupt it is. The links work even if its `info` could not be loaded. */
export function Origin({ interrupt, info }: { interrupt: Interrupt; info?: InterruptInfo }): JSX.Element {
  const { rootRunId, runId, session } = interrupt;
  const canRead = useCan("read");
  return (
    <p class="about">
      {info && <span>{runId === rootRunId ? info.agent : `a sub-agent of ${info.agent}`}</span>}
      {info?.scope && <span>scope {brief(info.scope)}</span>}
      {info?.user && <span>user {brief(info.user)}</span>}
      {info && <Moment at={info.openedAt} />}
      {canRead && <a href={link("runs", rootRunId)}>Run</a>}
      {canRead && <a href={link("chat", session)}>Conversation</a>}
    </p>
  );
}
