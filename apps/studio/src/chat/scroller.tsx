import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

/**
 * The newest part of a conversation, whose `key` changes when another begins. A sequel is a run that has just gone on
 * after it waited.
 */
export type Newest = { key: string; kind: "own message" | "sequel" | "other" };

/** Within this many pixels of the end, the reader is at the end. */
const nearEnd = 40;
const openCard = '[data-open="true"]';

/**
 * A scrolling area that stays at its end as content is added, unless the reader has scrolled up. The reader's own
 * message scrolls to the end again, and so does a sequel. Only the first may move a card that waits for an answer.
 */
export function Scroller({ newest, children }: { newest?: Newest; children: ComponentChildren }): JSX.Element {
  const outer = useRef<HTMLDivElement>(null);
  const [isAway, setAway] = useState(false);
  const isFollowing = useRef(true);
  // This is worked out before the newest part is on the page, so a card in that part is not among them.
  const cardsInView = useMemo(() => openCardsInView(outer.current), [newest?.key]);
  useLayoutEffect(() => {
    if (newest?.kind === "own message") isFollowing.current = true;
    else if (cardsInView.some((card) => card.matches(openCard))) isFollowing.current = false;
    else if (newest?.kind === "sequel" && !isTypingInCard()) isFollowing.current = true;
    if (isFollowing.current) outer.current?.scrollTo(0, outer.current.scrollHeight);
  }, [newest?.key]);
  useLayoutEffect(() => {
    const box = outer.current;
    if (!box?.firstElementChild) return undefined;
    let top = 0;
    const isAtEnd = (): boolean => box.scrollHeight - box.scrollTop - box.clientHeight < nearEnd;
    const onScroll = (): void => {
      isFollowing.current = isAtEnd() || (isFollowing.current && box.scrollTop >= top);
      // A browser keeps what is in view in its place when earlier messages are added, but not at the very top.
      if (box.scrollTop === 0) box.scrollTop = 1;
      top = box.scrollTop;
      setAway(!isFollowing.current);
    };
    // What a reader has just unfolded must not be scrolled away.
    const onToggle = (): void => {
      isFollowing.current = false;
    };
    const growth = new ResizeObserver(() => {
      if (isFollowing.current) box.scrollTo(0, box.scrollHeight);
      setAway(!isAtEnd());
    });
    growth.observe(box.firstElementChild);
    growth.observe(box);
    box.addEventListener("scroll", onScroll);
    box.addEventListener("toggle", onToggle, true);
    return () => {
      growth.disconnect();
      box.removeEventListener("scroll", onScroll);
      box.removeEventListener("toggle", onToggle, true);
    };
  }, []);
  const goToEnd = (): void => {
    outer.current?.scrollTo(0, outer.current.scrollHeight);
    outer.current?.focus();
  };
  return (
    <div class="scroll-area">
      <div ref={outer} class="scroller" tabIndex={-1}>
        <div class="turns" role="log" aria-label="Conversation">
          {children}
        </div>
      </div>
      {isAway && (
        <button type="button" class="to-end" onClick={goToEnd}>
          Go to the latest
        </button>
      )}
    </div>
  );
}

/** Someone else may have answered the card that the reader is typing in, and the card then says so. */
function isTypingInCard(): boolean {
  return document.activeElement?.matches("[data-open] textarea") ?? false;
}

function openCardsInView(box: HTMLElement | null): Element[] {
  if (!box) return [];
  const view = box.getBoundingClientRect();
  return [...box.querySelectorAll(openCard)].filter((card) => {
    const { top, bottom } = card.getBoundingClientRect();
    return bottom > view.top && top < view.bottom;
  });
}
