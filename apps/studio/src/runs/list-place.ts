import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { List } from "../api/use-list.ts";

// The reader's place in the list of runs is kept with the browser's entry in its history, so Back, Forward and a reload
// return to it. It is a run and not a distance, since newer runs push the others down.

/** The link to `href` was `top` pixels down the window. `wasOpened` means that the reader left by that link. */
type Place = { pages: number; href: string; top: number; wasOpened: boolean };

/** How many further pages are read in search of a run that has been pushed down. */
const mostExtraPages = 10;
const scrollRestMs = 150;

export function savedPlace(): Place | undefined {
  return (history.state as { runs?: Place } | null)?.runs;
}

/** Returns to the saved place once the list has loaded, and saves it from then on. Give the ref to the page's element. */
export function useListPlace(list: List<unknown>): RefObject<HTMLDivElement> {
  const page = useRef<HTMLDivElement>(null);
  const sought = useRef(savedPlace());
  const links = (): HTMLAnchorElement[] => [
    ...(page.current?.querySelectorAll<HTMLAnchorElement>("a.run-title") ?? []),
  ];

  useLayoutEffect(() => {
    const place = sought.current;
    if (!place || !list.value) return;
    const link = links().find(({ hash }) => hash === place.href);
    if (!link && list.showMore && list.pages < place.pages + mostExtraPages) return list.showMore();
    sought.current = undefined;
    link?.closest("main")?.scrollBy(0, link.getBoundingClientRect().top - place.top);
    if (place.wasOpened) link?.focus({ preventScroll: true });
  }, [list.value]);

  useEffect(() => {
    const main = page.current?.closest("main");
    if (!main) return undefined;
    const stopping = new AbortController();
    const { signal } = stopping;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const save = (target?: EventTarget | null): void => {
      clearTimeout(timer);
      // The address changes just before this page goes, and the entry is then another page's.
      if (sought.current || !/^#\/runs\/?(\?|$)/.test(location.hash)) return;
      const opened = links().find((link) => target instanceof Node && link.contains(target));
      const edge = main.getBoundingClientRect().top;
      const link = opened ?? (main.scrollTop > 0 && links().find((one) => one.getBoundingClientRect().top >= edge));
      const runs = link && {
        pages: list.pages,
        href: link.hash,
        top: link.getBoundingClientRect().top,
        wasOpened: !!opened,
      };
      history.replaceState({ runs: runs || undefined }, "");
    };
    const onScroll = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => save(document.activeElement), scrollRestMs);
    };
    main.addEventListener("scroll", onScroll, { signal });
    document.addEventListener("click", ({ target }) => save(target), { signal });
    return () => {
      clearTimeout(timer);
      stopping.abort();
    };
  }, [list.pages]);

  return page;
}
