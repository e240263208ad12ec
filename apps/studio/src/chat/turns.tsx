import type { RunInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { useAction } from "../api/use-action.ts";
import { useResource } from "../api/use-resource.ts";
import { link } from "../shell/route.ts";
import { counted } from "../text/format.ts";
import { Empty, Loaded, More, Problem } from "../ui/states.tsx";
import { Conversation } from "./conversation.ts";
import { PassageView } from "./passage-view.tsx";
import { type Passage, passagesOf } from "./passages.ts";
import { type Newest, Scroller } from "./scroller.tsx";
import { wasSentHere } from "./send-draft.ts";

/** What the page's header and its message box need to know about the session that is shown. */
export type SessionSummary = { session: string; agent?: string; active?: RunInfo };

/** A session's turns. Give it the session as its `key`. */
export function Turns({ session, onSeen }: { session: string; onSeen(summary: SessionSummary): void }): JSX.Element {
  const conversation = useConversation(session);
  const load = (signal: AbortSignal): Promise<Conversation> => conversation.loadLatest(signal).then(() => conversation);
  const loading = useResource(session, load, () => 5000);
  const earlier = useAction();
  const showEarlier = (): void => earlier.start(() => conversation.loadEarlier());
  const { turns, active, rewoundCount } = conversation;
  const passages = passagesOf(turns);
  const last = passages.at(-1);
  const agent = turns.at(-1)?.run.agent;
  useEffect(() => onSeen({ session, agent, active }), [agent, active]);
  return (
    <Scroller newest={last && asNewest(last)}>
      <More onClick={conversation.hasEarlier ? showEarlier : undefined} label="Show earlier messages" />
      <Problem message={earlier.error} />
      {passages.map((passage) => (
        <PassageView key={passage.key} passage={passage} isNewest={passage === last || passage.turn === turns.at(-1)} />
      ))}
      <Loaded resource={{ ...loading, value: last ? conversation : loading.value }}>
        {() => !last && rewoundCount === 0 && <Empty icon="chat" title="This conversation has no messages" />}
      </Loaded>
      {rewoundCount > 0 && (
        <p class="muted small">
          <a href={link("runs", undefined, { session })}>{counted(rewoundCount, "rewound run")}</a> not shown
        </p>
      )}
    </Scroller>
  );
}

function asNewest({ key, turn, threads, isFirst }: Passage): Newest {
  if (isFirst && threads.length <= 1) return { key, kind: wasSentHere(turn.run.runId) ? "own message" : "other" };
  const isNews = threads.some(({ at }) => at > turn.knownUntil);
  return { key: `${key} ${threads.length}`, kind: isNews ? "sequel" : "other" };
}

/** Renders again when the conversation changes, but at most once for each frame that the browser draws. */
function useConversation(session: string): Conversation {
  const conversation = useMemo(() => new Conversation(session), [session]);
  const [, setFrame] = useState<number>();
  useEffect(() => {
    let frame = 0;
    const stopListening = conversation.changes.listen(() => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() => setFrame(frame));
    });
    return () => {
      stopListening();
      cancelAnimationFrame(frame);
      conversation.close();
    };
  }, [conversation]);
  return conversation;
}
