import type { AgentInfo, RunInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { address, get } from "../api/client.ts";
import { useList } from "../api/use-list.ts";
import { useResource } from "../api/use-resource.ts";
import { isActive } from "../runs/activity.ts";
import { go, link, type Route } from "../shell/route.ts";
import { useCan, useStudio } from "../shell/studio.ts";
import { counted } from "../text/format.ts";
import { brief } from "../text/prose.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Empty, Loaded, More } from "../ui/states.tsx";
import { Composer } from "./composer.tsx";
import { Scroller } from "./scroller.tsx";
import { SessionList } from "./session-list.tsx";
import { Turn } from "./turn.tsx";

/** What the page's header and its message box need to know about the session that is shown. */
type SessionSummary = { session: string; agent?: string; active?: RunInfo };

export function ChatPage({ route }: { route: Route }): JSX.Element {
  const session = route.id;
  const { agents } = useStudio();
  const canRun = useCan("run");
  const [chosen, setChosen] = useState<{ session?: string; name: string }>();
  const [seen, setSeen] = useState<SessionSummary>();
  const summary = seen?.session === session ? seen : undefined;
  const name = (chosen?.session === session && chosen?.name) || summary?.agent;
  const agent = agents.find((one) => one.name === name) ?? agents[0];
  const onStarted = (run: RunInfo): void => {
    setChosen({ session: run.session, name: run.agent });
    go(link("chat", run.session));
  };
  return (
    <div class="chat">
      <SessionList current={session} />
      <div class="conversation">
        <PageHead title="Chat" about={session && <a href={link("runs", undefined, { session })}>{brief(session)}</a>}>
          {canRun && agent && (
            <select
              aria-label="Agent"
              value={agent.name}
              onChange={(event) => setChosen({ session, name: event.currentTarget.value })}
            >
              {agents.map((one) => (
                <option key={one.name}>{one.name}</option>
              ))}
            </select>
          )}
        </PageHead>
        {session === undefined ? <Welcome agent={agent} /> : <Turns key={session} session={session} onSeen={setSeen} />}
        {canRun && agent && (
          <Composer agent={agent.name} session={session} active={summary?.active} onStarted={onStarted} />
        )}
        {!canRun && (
          <p class="composer muted">
            To send a message, use a key with the <code>run</code> permission.
          </p>
        )}
      </div>
    </div>
  );
}

function Turns({ session, onSeen }: { session: string; onSeen(summary: SessionSummary): void }): JSX.Element {
  const list = useList<RunInfo>("runs", { session }, { size: 20, pollMs: 5000 });
  const rewound = useRewoundRuns(session);
  const runs = list.value?.filter(({ runId }) => !rewound.includes(runId)).toReversed() ?? [];
  const hidden = (list.value?.length ?? 0) - runs.length;
  const active = runs.find(({ status }) => status === "running") ?? runs.find(isActive);
  const last = runs.at(-1);
  useEffect(() => onSeen({ session, agent: last?.agent, active }), [last?.agent, active?.runId]);
  return (
    <Scroller lastKey={last?.runId}>
      <More onClick={list.showMore} label="Show earlier messages" />
      <Loaded resource={list} empty={<Empty icon="chat" title="This conversation has no messages" />}>
        {() =>
          runs.map((run) => (
            <Turn
              key={run.runId}
              run={run}
              isBehind={run.status === "queued" && run !== active}
              isLast={run === last}
            />
          ))
        }
      </Loaded>
      {hidden > 0 && (
        <p class="muted small">
          <a href={link("runs", undefined, { session })}>{counted(hidden, "rewound run")}</a> not shown
        </p>
      )}
    </Scroller>
  );
}

function useRewoundRuns(session: string): string[] {
  const url = address(["sessions", session, "rewound"]);
  const load = (signal: AbortSignal): Promise<{ runs: string[] }> => get(url, signal);
  return useResource(url, load, () => 5000).value?.runs ?? [];
}

function Welcome({ agent }: { agent?: AgentInfo }): JSX.Element {
  return (
    <div class="scroller welcome">
      {agent ? (
        <Empty icon="run" title={`Talk to ${agent.name}`}>
          <p>{agent.description || "Its replies, its tool calls and what it needs approved appear here."}</p>
          {agent.tools.length > 0 && (
            <ul class="chips" aria-label="Its tools">
              {agent.tools.map(({ name, description, effect }) => (
                <li key={name} title={description}>
                  <code>{name}</code> {effect}
                </li>
              ))}
            </ul>
          )}
        </Empty>
      ) : (
        <Empty icon="run" title="This server has no agents">
          <p>Add one to its config, and start it again.</p>
        </Empty>
      )}
    </div>
  );
}
