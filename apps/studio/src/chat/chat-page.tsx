import type { AgentInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { link, type Route } from "../shell/route.ts";
import { useCan, useStudio } from "../shell/studio.ts";
import { brief } from "../text/prose.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Empty } from "../ui/states.tsx";
import { Composer } from "./composer.tsx";
import { draftKey, editDraft, useDraft } from "./draft.ts";
import { SessionList } from "./session-list.tsx";
import { type SessionSummary, Turns } from "./turns.tsx";

export function ChatPage({ route }: { route: Route }): JSX.Element {
  const session = route.id;
  const { agents, caller } = useStudio();
  const canRun = useCan("run");
  const key = draftKey(caller, session);
  const chosen = useDraft(key).agent;
  const [seen, setSeen] = useState<SessionSummary>();
  const summary = seen?.session === session ? seen : undefined;
  const agent = agents.find(({ name }) => name === (chosen || summary?.agent)) ?? agents[0];
  // The page renders at each keystroke, which these two have no need to follow.
  const sessions = useMemo(() => <SessionList current={session} />, [session]);
  const turns = useMemo(() => session && <Turns key={session} session={session} onSeen={setSeen} />, [session]);
  return (
    <div class="chat">
      {sessions}
      <div class="conversation">
        <PageHead title="Chat" about={session && <a href={link("runs", undefined, { session })}>{brief(session)}</a>}>
          {canRun && agent && (
            <select
              aria-label="Agent"
              value={agent.name}
              onChange={(event) => editDraft(key, { agent: event.currentTarget.value })}
            >
              {agents.map((one) => (
                <option key={one.name}>{one.name}</option>
              ))}
            </select>
          )}
        </PageHead>
        {turns || <Welcome agent={agent} />}
        {canRun && agent && <Composer agent={agent.name} session={session} active={summary?.active} />}
        {!canRun && (
          <p class="composer muted">
            To send a message, use a key with the <code>run</code> permission.
          </p>
        )}
      </div>
    </div>
  );
}

function Welcome({ agent }: { agent?: AgentInfo }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it can scroll, which the keyboard must be able to do too.
    <section class="scroller welcome" aria-label="About the agent" tabIndex={0}>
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
    </section>
  );
}
