import type { Page } from "@agent/contracts";
import { useState } from "preact/hooks";
import { address, get, type Query } from "./client.ts";
import { type Resource, useResource } from "./use-resource.ts";

/** A loaded list of this many `pages`. It has `showMore` if there may be more items. */
export type List<Item> = Resource<Item[]> & { pages: number; showMore?: () => void };

/** `firstPages` is how many pages are shown at first, until the query changes. Default: 1. */
type Options = { size: number; pollMs?: number; firstPages?: number };

/** A filter can leave the server's pages empty, so up to this many are read for each page that is shown. */
const readsPerPage = 5;

/** Loads the first pages of a list. Each reload fetches all of the pages that are shown, so that no row goes stale. */
export function useList<Item>(name: string, query: Query, options: Options): List<Item> {
  const { size, pollMs, firstPages = 1 } = options;
  const key = address([name], query);
  const [shown, setShown] = useState({ key, pages: firstPages });
  const pages = shown.key === key ? shown.pages : 1;
  const load = async (signal: AbortSignal): Promise<Page<Item>> => {
    const items: Item[] = [];
    let cursor: string | undefined;
    for (let reads = 0; reads < pages * readsPerPage && items.length < pages * size; reads++) {
      const page = await get<Page<Item>>(address([name], { ...query, limit: size, cursor }), signal);
      items.push(...page.items);
      cursor = page.nextCursor ?? undefined;
      if (cursor === undefined) break;
    }
    return { items, nextCursor: cursor ?? null };
  };
  const { value, error, reload } = useResource(key, load, () => pollMs);
  const showMore = (): void => {
    setShown({ key, pages: pages + 1 });
    reload();
  };
  return { value: value?.items, error, reload, pages, showMore: value?.nextCursor ? showMore : undefined };
}
