import type { Interrupt, InterruptDetail, Page } from "@agent/contracts";
import { useRef, useState } from "preact/hooks";
import { type ApiError, address, asApiError, get, type Query } from "../api/client.ts";
import { loadDetail } from "./use-detail.ts";
import { useLive } from "./use-live.ts";

/** `isListed` turns false once the server no longer lists the interrupt as open. */
export type Card = { interrupt: Interrupt; detail?: InterruptDetail; isListed: boolean };

export type Waiting = {
  /** Undefined until they have loaded. */
  cards?: Card[];
  error?: ApiError;
  reload(): void;
  /** Set if more interrupts are open than are shown. */
  showMore?: () => void;
  clearEnded(): void;
};

const pageSize = 20;
/** A page that is left open takes no new cards by itself beyond this many, ended ones included. */
const mostUnasked = 200;

/**
 * The open interrupts that fit a query, which must not change. Nothing that the server says moves a card: one that
 * ends keeps its place, and a new one goes last, once all that it shows has loaded.
 */
export function useWaiting(query: Query): Waiting {
  const [shown, setShown] = useState<{ cards?: Card[]; hasMore: boolean }>({ hasMore: false });
  // A load can begin before the page has rendered what the one before it found.
  const latest = useRef(shown);
  const isAsked = useRef(false);
  const show = (next: typeof shown): void => {
    latest.current = next;
    setShown(next);
  };

  const { error, reload } = useLive(async (signal) => {
    const { cards = [], hasMore } = latest.current;
    const wasAsked = isAsked.current;
    const listed = await listOpen(query, cards.filter(({ isListed }) => isListed).length + pageSize + 1, signal);
    const known = new Set(cards.map(({ interrupt }) => interrupt.id));
    const fresh = [...listed.values()].filter(({ id }) => !known.has(id));
    // A new card would push "Show more" away, so none comes unasked while that button is there.
    const unasked = hasMore || cards.length >= mostUnasked ? 0 : pageSize - (listed.size - fresh.length);
    const room = wasAsked ? pageSize : Math.max(0, unasked);
    const added = await Promise.all(fresh.slice(0, room).map((interrupt) => cardFor(interrupt, signal)));
    const kept = (latest.current.cards ?? []).map((card) => {
      const interrupt = listed.get(card.interrupt.id);
      return { ...card, interrupt: interrupt ?? card.interrupt, isListed: interrupt !== undefined };
    });
    if (wasAsked) isAsked.current = false;
    show({ cards: [...kept, ...added], hasMore: fresh.length > room });
  });

  const showMore = (): void => {
    isAsked.current = true;
    reload();
  };
  const clearEnded = (): void => {
    show({ cards: latest.current.cards?.filter(({ isListed }) => isListed), hasMore: false });
    reload();
  };
  return { cards: shown.cards, error, reload, showMore: shown.hasMore ? showMore : undefined, clearEnded };
}

/** The oldest `count` open interrupts, by id. A filter can leave some of the server's pages short. */
async function listOpen(query: Query, count: number, signal: AbortSignal): Promise<Map<string, Interrupt>> {
  const found = new Map<string, Interrupt>();
  let cursor: string | undefined;
  do {
    const limit = Math.min(1000, count - found.size);
    const page = await get<Page<Interrupt>>(address(["interrupts"], { ...query, limit, cursor }), signal);
    for (const interrupt of page.items) found.set(interrupt.id, interrupt);
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined && found.size < count);
  return found;
}

/** One run that cannot be read must not hide the others, so its card goes without its detail. */
async function cardFor(interrupt: Interrupt, signal: AbortSignal): Promise<Card> {
  const detail = await loadDetail(interrupt.id, signal).catch((thrown) => {
    if (asApiError(thrown).isTransient && asApiError(thrown).status !== 500) throw thrown;
    return undefined;
  });
  return { interrupt, detail, isListed: true };
}
