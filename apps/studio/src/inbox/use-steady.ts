import type { RefObject } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";

// Both hooks read the page while rendering, which is the last moment at which it is as the user saw it.

/** While `isHeld`, the height that the element had just before. */
export function useHeldHeight(element: RefObject<HTMLElement>, isHeld: boolean): number | undefined {
  return useMemo(() => (isHeld && element.current?.getBoundingClientRect().height) || undefined, [isHeld]);
}

/**
 * Gives the element the focus if the control in it that had it is removed. The focus never goes on to another card,
 * where a second Enter would approve something unread.
 */
export function useKeptFocus(element: RefObject<HTMLElement>): void {
  const hadFocus = element.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    if (hadFocus && document.activeElement === document.body) element.current?.focus({ preventScroll: true });
  });
}
