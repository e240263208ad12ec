import { percentDecoded } from "@agent/contracts";
import { useEffect, useState } from "preact/hooks";
import { type Query, queryText } from "../api/client.ts";

/** The parts of an address such as `#/runs/r_1?status=done`. `path` is all before the query, as it was written. */
export type Route = { path: string; area: string; id?: string; query: Record<string, string | undefined> };

export function link(area: string, id?: string, query: Query = {}): string {
  return `#/${area}${id === undefined ? "" : `/${encodeURIComponent(id)}`}${queryText(query)}`;
}

export function go(to: string): void {
  location.hash = to;
}

/**
 * Sets a query parameter in the address, without adding an entry to the browser's history. It does nothing once the
 * address is another page's, since a box that loses the focus to Back would otherwise undo that.
 */
export function setParameter(page: Route, name: string, value: string): void {
  const { path, query } = routeOf(location.hash);
  if (path === page.path) location.replace(link(page.area, page.id, { ...query, [name]: value }));
}

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = (): void => setHash(location.hash);
    addEventListener("hashchange", update);
    update();
    return () => removeEventListener("hashchange", update);
  }, []);
  return routeOf(hash);
}

function routeOf(hash: string): Route {
  const [, area = "", id, query] = /^#\/([^/?]*)(?:\/([^?]+)?)?(?:\?(.*))?$/.exec(hash) ?? [];
  return {
    path: hash.replace(/\?.*/, ""),
    area,
    id: id && percentDecoded(id),
    query: Object.fromEntries(new URLSearchParams(query)),
  };
}
