import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/**
 * A scrolling area that stays at its end as content is added, unless the reader has scrolled up. A new `lastKey`
 * scrolls to the end again.
 */
export function Scroller({ lastKey, children }: { lastKey?: string; children: ComponentChildren }): JSX.Element {
  const outer = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = outer.current;
    if (!box?.firstElementChild) return undefined;
    let [isFollowing, top] = [true, 0];
    const onScroll = (): void => {
      isFollowing = box.scrollHeight - box.scrollTop - box.clientHeight < 40 || (isFollowing && box.scrollTop >= top);
      top = box.scrollTop;
    };
    // What a reader has just unfolded must not be scrolled away.
    const onToggle = (): void => {
      isFollowing = false;
    };
    const growth = new ResizeObserver(() => isFollowing && box.scrollTo(0, box.scrollHeight));
    growth.observe(box.firstElementChild);
    box.addEventListener("scroll", onScroll);
    box.addEventListener("toggle", onToggle, true);
    return () => {
      growth.disconnect();
      box.removeEventListener("scroll", onScroll);
      box.removeEventListener("toggle", onToggle, true);
    };
  }, [lastKey]);
  return (
    <div ref={outer} class="scroller">
      <div class="turns" role="log" aria-label="Conversation">
        {children}
      </div>
    </div>
  );
}
