import type { SessionInfo } from "@agent/contracts";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useList } from "../api/use-list.ts";
import { link, useRoute } from "../shell/route.ts";
import { brief } from "../text/prose.tsx";
import { TextFilter } from "../ui/filters.tsx";
import { Icon } from "../ui/icon.tsx";
import { Loaded, More } from "../ui/states.tsx";
import { Status } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";

/** The list of conversations. On a narrow screen it is hidden behind a button. */
export function SessionList({ current }: { current?: string }): JSX.Element {
  const route = useRoute();
  const filter = { user: route.query.user };
  const list = useList<SessionInfo>("sessions", { ...filter, title: "first" }, { size: 30, pollMs: 10_000 });
  const [isOpen, setOpen] = useState(false);
  useEffect(() => setOpen(false), [current]);
  const hasUsers = filter.user !== undefined || list.value?.some(({ user }) => user !== undefined);
  const nothing = filter.user ? "This user has begun no conversation." : "Conversations will be listed here.";
  return (
    <nav class={isOpen ? "sessions open" : "sessions"} aria-label="Conversations">
      <div class="buttons">
        <button type="button" class="unfold" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name="chevron" />
          Conversations
        </button>
        <a class="button" href={link("chat")}>
          <Icon name="plus" />
          New chat
        </a>
      </div>
      <div class="session-links">
        {hasUsers && <TextFilter route={route} name="user" label="User" />}
        <Loaded resource={list} empty={<p class="muted small">{nothing}</p>}>
          {(sessions) =>
            sessions.map(({ session, user, title, agent, status, updatedAt }) => (
              <a
                key={session}
                href={link("chat", session, filter)}
                aria-current={session === current ? "page" : undefined}
              >
                <span class="one-line" dir="auto">
                  {brief(title) || brief(session)}
                </span>
                <span class="about">
                  <span>{agent}</span>
                  {user && <span>{brief(user)}</span>}
                  <Time at={updatedAt} />
                  {status !== "done" && <Status status={status} />}
                </span>
              </a>
            ))
          }
        </Loaded>
        <More onClick={list.showMore} />
      </div>
    </nav>
  );
}
