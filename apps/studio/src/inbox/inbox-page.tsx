import type { Interrupt } from "@agent/contracts";
import type { JSX } from "preact";
import { useList } from "../api/use-list.ts";
import { link, type Route } from "../shell/route.ts";
import { useCan } from "../shell/studio.ts";
import { ScopeFilter, TextFilter } from "../ui/filters.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Empty, Loaded, More } from "../ui/states.tsx";
import { InterruptCard } from "./interrupt-card.tsx";
import { Origin } from "./origin.tsx";

export function InboxPage({ route }: { route: Route }): JSX.Element {
  const { session, scope } = route.query;
  const canRead = useCan("read");
  const list = useList<Interrupt>("interrupts", { session, scope }, { size: 20, pollMs: 5000 });
  const nothing =
    session || scope ? (
      <Empty icon="inbox" title="Nothing matches these filters">
        <a href={link("inbox")}>Clear the filters</a>
      </Empty>
    ) : (
      <Empty icon="check" title="Nothing is waiting for you">
        <p>Calls that need approval, writes whose outcome is unknown, and agents' questions appear here.</p>
      </Empty>
    );
  return (
    <div class="page narrow">
      <PageHead title="Inbox" about="What waits for a person, oldest first.">
        <TextFilter route={route} name="session" label="Session" />
        <ScopeFilter route={route} />
      </PageHead>
      <Loaded resource={list} empty={!list.showMore && nothing}>
        {(interrupts) =>
          interrupts.map((interrupt) => (
            <InterruptCard key={interrupt.id} interrupt={interrupt}>
              {canRead && <Origin interrupt={interrupt} />}
            </InterruptCard>
          ))
        }
      </Loaded>
      <More onClick={list.showMore} />
    </div>
  );
}
