import type { ComponentChildren, JSX } from "preact";
import type { Query } from "../api/client.ts";
import { amount } from "../text/format.ts";
import { Empty, More, Problem } from "../ui/states.tsx";
import { Conversation } from "./conversation.tsx";
import { useOpenCount } from "./inbox-feed.ts";
import { InterruptCard } from "./interrupt-card.tsx";
import { Origin } from "./origin.tsx";
import { useWaiting } from "./use-waiting.ts";

/** `noMatch` is what to show for an empty list, if the query has a filter. */
export type ListProps = { query: Query; noMatch: ComponentChildren };

/** Whatever can appear by itself is below the cards, where it moves none of them. */
export function WaitingList({ query, noMatch }: ListProps): JSX.Element {
  const { cards, error, reload, showMore, clearEnded } = useWaiting(query);
  const open = useOpenCount();
  const shown = cards?.filter(({ isListed }) => isListed).length ?? 0;
  const matching = `${showMore ? "Over " : ""}${amount(shown)} of ${amount(open ?? 0)} match`;
  const nothing = noMatch || (
    <Empty icon="check" title="Nothing is waiting for you">
      <p>Calls that need approval, writes whose outcome is unknown, and agents' questions appear here.</p>
    </Empty>
  );
  const message = error?.status === 0 ? undefined : error?.message;
  return (
    <>
      <div class="inbox-bar">
        <p class="muted one-line">
          {cards && open !== undefined && (noMatch ? matching : `${amount(open)} open, oldest first`)}
        </p>
        <button type="button" aria-disabled={!cards || shown === cards.length} onClick={clearEnded}>
          Clear answered
        </button>
      </div>
      {cards?.map(({ interrupt, detail, isListed }) => (
        <InterruptCard key={interrupt.id} interrupt={interrupt} detail={detail} isClosed={!isListed}>
          <Origin interrupt={interrupt} info={detail} />
          <Conversation conversation={detail?.conversation} />
        </InterruptCard>
      ))}
      {cards && shown === 0 && !showMore && nothing}
      {!cards && !message && <p class="loading">Loading…</p>}
      <More onClick={showMore} />
      <div class="inbox-problem">
        <Problem message={message} retry={reload} />
      </div>
    </>
  );
}
