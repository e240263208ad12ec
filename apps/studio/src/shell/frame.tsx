import type { JSX } from "preact";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { ChatPage } from "../chat/chat-page.tsx";
import { InboxCount } from "../inbox/inbox-count.tsx";
import { InboxPage } from "../inbox/inbox-page.tsx";
import { RunPage } from "../runs/run-page.tsx";
import { RunsPage } from "../runs/runs-page.tsx";
import { StatsPage } from "../stats/stats-page.tsx";
import { Icon } from "../ui/icon.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Empty, Problem } from "../ui/states.tsx";
import { Toast } from "../ui/toast.tsx";
import { ConnectionBanner } from "./connection-banner.tsx";
import { link, type Route, useRoute } from "./route.ts";
import { allows, mayOpen, useStudio } from "./studio.ts";
import { switchTheme } from "./theme.ts";

const areas = [
  ["chat", "Chat"],
  ["inbox", "Inbox"],
  ["runs", "Runs"],
  ["stats", "Stats"],
] as const;

/** The navigation, and the page that the address names. */
export function Frame({ signOut }: { signOut?: () => void }): JSX.Element {
  const { caller } = useStudio();
  const home = allows(caller, "read") && allows(caller, "run") ? "chat" : "inbox";
  const asked = useRoute();
  const route = { ...asked, area: asked.area || home };
  const main = useRef<HTMLElement>(null);
  const place = link(route.area, route.id);
  const placeBefore = useRef(place);
  useEffect(() => {
    if (place === placeBefore.current) return;
    placeBefore.current = place;
    main.current?.scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
  }, [place]);

  return (
    <div class="frame">
      <header class="bar">
        <button type="button" class="skip" onClick={() => main.current?.focus()}>
          Skip to content
        </button>
        <span class="brand">
          <img src="assets/icon.svg" alt="" />
          Belay <span class="muted">Studio</span>
        </span>
        <nav aria-label="Main">
          {areas
            .filter(([area]) => mayOpen(caller, area))
            .map(([area, label]) => (
              <a key={area} href={link(area)} aria-current={area === route.area ? "page" : undefined}>
                <Icon name={area} />
                {label}
                {area === "inbox" && <InboxCount />}
              </a>
            ))}
        </nav>
        <div class="account">
          {signOut && (
            <span class="muted one-line" title={`May: ${caller.can.join(", ")}`}>
              {[caller.name, caller.scope, caller.user?.id].filter(Boolean).join(" · ")}
            </span>
          )}
          <button type="button" class="quiet" title="Switch theme" aria-label="Switch theme" onClick={switchTheme}>
            <Icon name="theme" />
          </button>
          {signOut && (
            <button type="button" class="quiet" title="Sign out" aria-label="Sign out" onClick={signOut}>
              <Icon name="leave" />
            </button>
          )}
        </div>
      </header>
      <div class="content">
        <ConnectionBanner />
        <main ref={main} tabIndex={-1}>
          <Page key={route.area === "chat" ? "chat" : place} route={route} />
          <Toast />
        </main>
      </div>
    </div>
  );
}

function Page({ route }: { route: Route }): JSX.Element {
  const [fault, reset] = useErrorBoundary();
  const { caller } = useStudio();
  if (fault) {
    return (
      <div class="page">
        <PageHead title="This page could not be shown" />
        <Problem message={String(fault)} retry={reset} />
      </div>
    );
  }
  if (!mayOpen(caller, route.area)) {
    return (
      <div class="page">
        <PageHead title="No access" />
        <Empty icon="key" title="This key cannot read runs">
          <p>
            This page needs a key with the <code>read</code> permission. Sign out to use another.
          </p>
        </Empty>
      </div>
    );
  }
  switch (route.area) {
    case "chat":
      return <ChatPage route={route} />;
    case "inbox":
      return <InboxPage route={route} />;
    case "runs":
      return route.id === undefined ? <RunsPage route={route} /> : <RunPage runId={route.id} />;
    case "stats":
      return <StatsPage route={route} />;
    default:
      return (
        <div class="page">
          <PageHead title="Not found" />
          <Empty icon="alert" title="The Studio has no such page">
            <a href={link("runs")}>See the runs</a>
          </Empty>
        </div>
      );
  }
}
